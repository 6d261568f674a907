// Package pipeline joins gates, release notes and the report step into one call,
// for the command line and the Action alike.
package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/executor"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline/shard"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/runner"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A Request is what a user asks of a manifest.
type Request struct {
	Manifest *manifest.Manifest
	// Gates names what to run, as for [Match]. With no names, it is every gate and the release notes.
	Gates, Args []string
	// Skip names the gates to leave out, with those that need them.
	Skip []string
	// Failed says that Gates are those that the last run left red. The results of the others are then kept.
	Failed, FailFast bool
	OnHost           bool
	Jobs             int
	Shard            shard.ID
	Baseline         *record.Record
	// Base is the user's choice of a base, or "".
	Base string
	// Cache is where passes are stored and reused from. NoReuse runs every gate anyway.
	Cache   store.Cache
	NoReuse bool
	// Timeout bounds the gates and the release notes together. Zero means no bound.
	Timeout time.Duration
}

// A Selection is a request that has been checked and worked out. A run carries it out, and a dry run prints it.
type Selection struct {
	Request
	// Plan holds the gates that this call runs, and Notes says whether it checks the release notes.
	Plan  *gates.Plan
	Notes bool
	// Skipped has the row of each gate that is left out.
	Skipped []gates.Result
	// Change says whether it is to judge the change, as the manifest's section of that name asks.
	Change bool
	// Matrix divides all that was asked for into jobs, each a list of names with spaces between.
	Matrix []string

	work      []string // all that was asked for, before it was divided between shards
	partition *shard.Partition
}

// Select checks a request. Its errors are mistakes of usage.
func Select(req Request) (*Selection, error) {
	m := req.Manifest
	s := &Selection{Request: req, Plan: m.Plan, Notes: m.Releases != nil, Matrix: []string{}}
	if len(req.Gates) > 0 {
		names, err := Match(m, req.Gates)
		if err != nil {
			return nil, err
		}
		s.Notes = slices.Contains(names, record.NotesRow)
		s.narrow(func(name string) bool { return s.asksForAll() || slices.Contains(names, name) })
	}
	if err := s.checkArgs(); err != nil {
		return nil, err
	}
	s.work = s.Rows()
	var err error
	if s.Skip, err = matchGates(m, req.Skip); err != nil {
		return nil, err
	}
	s.Plan, s.Skipped = s.Plan.Without(s.Skip)
	s.Change = m.Change != nil && s.full()
	for _, group := range shard.Groups(s.Plan) {
		s.Matrix = append(s.Matrix, strings.Join(group, " "))
	}
	if s.Notes {
		s.Matrix = append(s.Matrix, record.NotesRow)
	}
	if req.Shard.Of > 0 {
		s.partition = shard.New(s.Plan.Spec().Gates, req.Shard.Of, req.Baseline)
		s.Notes = s.Notes && req.Shard.Index == 1
		s.narrow(func(name string) bool { return s.partition.Runs(req.Shard.Index, name) })
	}
	return s, s.adaptToExploring()
}

func (s *Selection) narrow(keep func(name string) bool) {
	s.Plan = s.Plan.Select(func(g gates.Gate) bool { return keep(g.Name) })
}

// Rows names the gates that this call runs or skips, and then the release notes and the change if it checks them.
func (s *Selection) Rows() []string {
	rows := s.Plan.Names()
	if len(s.Skipped) > 0 {
		rows = slices.DeleteFunc(s.Manifest.Plan.Names(), func(name string) bool {
			isIt := func(row gates.Result) bool { return row.Name == name }
			return !slices.Contains(rows, name) && !slices.ContainsFunc(s.Skipped, isIt)
		})
	}
	if s.Notes {
		rows = append(rows, record.NotesRow)
	}
	if s.Change {
		rows = append(rows, record.ChangeRow)
	}
	return rows
}

// asksForAll reports whether every gate was asked for.
// To name the row of the change is to do so, since it needs them all.
func (s *Selection) asksForAll() bool {
	if s.Manifest.Change == nil { // the base's guard may be what failed
		return len(s.Gates) == 0 || s.Failed && slices.Equal(s.Gates, Declared(s.Manifest))
	}
	return len(s.Gates) == 0 || slices.Contains(s.Gates, record.ChangeRow)
}

// full reports whether the run gives the real verdict on every gate, and so can judge the change.
func (s *Selection) full() bool { return s.asksForAll() && !s.Exploratory() && s.Shard.Of == 0 }

// ownParts picks the parts of a split gate that fall to this run.
func (s *Selection) ownParts(gate string, parts []string) []string {
	if s.partition == nil {
		return parts
	}
	return s.partition.Parts(s.Shard.Index, gate, parts)
}

// ownCases leaves in a result of another run only the tests of the parts that fall to this one.
func (s *Selection) ownCases(row gates.Result) gates.Result {
	if row.Listed != nil {
		own := slices.Sorted(slices.Values(s.ownParts(row.Name, row.Listed)))
		row.Cases = slices.DeleteFunc(slices.Clone(row.Cases), func(c report.Case) bool {
			_, found := slices.BinarySearch(own, c.Part)
			return !found
		})
	}
	return row
}

// Exploratory reports whether the run must leave the canonical results alone.
func (s *Selection) Exploratory() bool { return len(s.Args) > 0 || s.OnHost }

// NeedsChange reports whether a verdict of this run depends on the change.
func (s *Selection) NeedsChange() bool {
	return s.Change || slices.ContainsFunc(s.Plan.Spec().Gates, gates.Gate.NeedsBase)
}

// options returns what the gates of this run have in common, on whatever tree.
func (s *Selection) options(dir workspace.Dir) gates.Options {
	opts := gates.Options{Dir: dir, Args: s.Args, Jobs: s.Jobs, Share: s.ownParts}
	switch {
	case s.Exploratory():
		opts.NoReuse = "the run is exploratory"
	case s.Cache.Dir == "":
		opts.NoReuse = "there is no cache folder; name one with --cache-dir"
	case s.NoReuse:
		opts.Passes, opts.NoReuse = s.Cache.Passes(), "--no-reuse is set"
	default:
		opts.Passes = s.Cache.Passes()
	}
	return opts
}

// Resolve says what each gate of the plan would run on, for a dry run.
func (s *Selection) Resolve(ctx context.Context) ([]gates.Resolved, error) {
	m := s.Manifest
	e := executor.Executor{Project: m, Runners: &runner.Session{Project: m.Root, OnHost: s.OnHost}}
	options := s.options(s.Cache.Project(m.Root, m.Reports()))
	return e.Resolve(ctx, executor.Job{Manifest: m, Plan: s.Plan, Options: options})
}

func (s *Selection) checkArgs() error {
	if len(s.Args) == 0 {
		return nil
	}
	takers := slices.DeleteFunc(s.Plan.Spec().Gates, func(g gates.Gate) bool { return !g.Args })
	if len(takers) == 0 {
		return fmt.Errorf("no selected gate takes the arguments %s; give a gate args: true, and select it",
			textfmt.Quote(s.Args))
	}
	for _, g := range takers {
		if c, ok := g.Command.(*command.Container); ok {
			if _, ok := c.ScriptWithArguments(); !ok {
				return fmt.Errorf(`the script of the gate %s has several commands; `+
					`write "$@" where the arguments belong`, g.Name)
			}
		}
	}
	return nil
}

// adaptToExploring gives an exploratory run's junit files names of their own.
// On the host, a copy would hide nothing.
func (s *Selection) adaptToExploring() (err error) {
	if !s.Exploratory() {
		return nil
	}
	spec := s.Plan.Spec()
	for i, g := range spec.Gates {
		if g.JUnit != "" {
			spec.Gates[i].JUnit = strings.TrimSuffix(g.JUnit, ".xml") + "-filtered.xml"
		}
		if s.OnHost {
			spec.Gates[i].Inputs = nil
		}
	}
	s.Plan, err = gates.NewPlan(spec)
	return err
}
