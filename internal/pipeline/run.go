package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// Run runs the gates, checks the release notes and takes the report step.
// An error is a refusal to begin; whatever else goes wrong is in the record.
func Run(ctx context.Context, s *Selection, env Env) (*record.Record, error) {
	m := s.Manifest
	if s.Notes {
		if problems := m.Releases.ValidatePaths(ctx, m.Root); len(problems) > 0 {
			return nil, fmt.Errorf("releases.paths: %s", problems[0].Message)
		}
	}
	rec := record.New(s.Rows()...)
	rec.Exploratory, rec.BaseRef = s.Exploratory(), s.Base
	if s.partition != nil {
		rec.Shard = &record.Shard{Index: s.Shard.Index, Of: s.Shard.Of, Work: s.work, Partition: s.partition.Fingerprint()}
	}
	c, err := begin(ctx, env, m, rec, !s.Failed && slices.Contains(s.work, m.FirstGate), verdictFiles(rec)...)
	if c == nil {
		return rec, err
	}
	defer c.end()
	c.session.OnHost = s.OnHost
	rec.Dirty = rec.Commit != "" && git.Dirty(ctx, m.Root, c.folder.Name)
	c.warn(ctx, s)
	c.writeRecord()

	bounded := ctx
	if s.Timeout > 0 {
		var cancel context.CancelFunc
		bounded, cancel = context.WithTimeout(ctx, s.Timeout)
		defer cancel()
	}
	c.cache = c.useCache(s)
	c.takeChange(bounded, s)
	c.runGates(bounded, s)
	if s.Notes {
		c.checkNotes(bounded)
	}
	c.judgeChange(bounded, s)
	if s.Baseline != nil {
		rec.Compare(s.Baseline, Declared(m))
	}
	c.reportStep(ctx, c.results.Begun())
	c.publish(ctx, false)
	return rec, nil
}

func (c *call) warn(ctx context.Context, s *Selection) {
	if c.rec.Exploratory {
		c.Console.Warn(fmt.Sprintf("This run is exploratory: its results go to %s, and the canonical ones stay as they are.", path.Join(c.folder.Name, c.m.Filtered)))
	}
	for _, name := range c.m.Secrets {
		if os.Getenv(name) == "" {
			c.Console.Warn(fmt.Sprintf("The secret %s is empty or not set.", name))
		}
	}
	if !s.OnHost && len(gateNames(s.Plan)) > 0 && git.HoldsToken(ctx, c.m.Root) {
		c.rec.Warnings = append(c.rec.Warnings, "The checkout left a token in .git/config, where every gate can read it; check out with persist-credentials: false.")
	}
}

func (c *call) runGates(ctx context.Context, s *Selection) {
	opts := gates.Options{
		Runner: c.Runner, Args: s.Args, Jobs: s.Jobs, FailFast: s.FailFast, Secrets: c.m.SecretValues(), Scratch: c.folder.Scratch,
		Change: c.taken.forGates(), Share: s.ownParts, Log: c.section, Progress: c.Console.Progress, Cache: c.cache, Store: recording{c.results, c},
	}
	_, err := gates.Run(ctx, s.Plan, opts)
	c.folder.Wrote("", err)
}

func (c *call) section(gate string) io.WriteCloser {
	log := c.Console.Section(cmp.Or(gate, "precondition"))
	if line := c.m.Extras[gate].Announce; line != "" {
		fmt.Fprintln(log, textfmt.Clean(line))
	}
	return log
}

// A recording is the results folder, with each result put in the record as well.
type recording struct {
	*store.Results
	call *call
}

func (r recording) End(result gates.Result) {
	if rec := r.call.rec; len(result.Listed) > 0 && len(result.Parts) == 0 { // all its parts fell to other shards
		rec.Selected = slices.DeleteFunc(rec.Selected, func(name string) bool { return name == result.Name })
		return
	}
	r.call.add(result)
}

func (c *call) checkNotes(ctx context.Context) {
	config := *c.m.Releases
	config.PullRequest = c.PullRequest
	started := time.Now()
	notes := releasenotes.Check(ctx, c.m.Root, config)
	if ctx.Err() != nil {
		c.rec.Add(record.Row(record.NotesRow, gates.KindReleaseNotes, gates.NotRun, gates.ReasonInterrupted, "The run ended before they were checked."))
		return
	}
	c.rec.AddNotes(notes, started)
	c.printNotes()
}

func (c *call) printNotes() {
	if c.rec.Notes != nil {
		log := c.Console.Section(record.NotesRow)
		defer log.Close()
		fmt.Fprint(log, *c.rec.Notes)
	}
}
