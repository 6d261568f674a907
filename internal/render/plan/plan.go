// Package plan says what a run would do, for a dry run.
package plan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// A Plan is a selection in words.
type Plan struct {
	Reports      string `json:"reports"`
	Exploratory  bool   `json:"exploratory"`
	Precondition *Step  `json:"precondition,omitempty"`
	Gates        []Gate `json:"gates"`
	// Skipped names the gates that would be left out.
	Skipped []string `json:"skipped,omitempty"`
	// Notes is the page of release notes that would be checked.
	Notes  string   `json:"release_notes,omitempty"`
	Change *Change  `json:"change,omitempty"`
	Render *Step    `json:"render,omitempty"`
	Matrix []string `json:"matrix"`
}

// A Gate is one gate of a plan.
type Gate struct {
	Name     string   `json:"name"`
	Needs    []string `json:"needs,omitempty"`
	Steps    []Step   `json:"steps"`
	Split    string   `json:"split,omitempty"`
	Evidence string   `json:"evidence"`
	Timeout  string   `json:"timeout"`
	// Inputs says how many files the gate takes, and Reuse whether a stored pass could stand in for it.
	Inputs    string            `json:"inputs,omitempty"`
	Reuse     string            `json:"reuse"`
	Matrix    map[string]string `json:"matrix,omitempty"`
	Retries   int               `json:"retries,omitempty"`
	Artifacts []string          `json:"artifacts,omitempty"`
	Outputs   []string          `json:"outputs,omitempty"`
	Optional  bool              `json:"optional,omitempty"`
}

// A Step is one command. One with no image runs on the host.
type Step struct {
	Role      string   `json:"role"`
	Command   string   `json:"command"`
	Arguments []string `json:"arguments,omitempty"`
	Image     string   `json:"image,omitempty"`
	Pin       string   `json:"pin,omitempty"`
	Network   string   `json:"network,omitempty"`
	Mounts    []string `json:"mounts,omitempty"`
	// Env holds names only.
	Env []string `json:"env,omitempty"`
}

// Of describes a selection.
func Of(ctx context.Context, s *pipeline.Selection) (Plan, error) {
	resolved, err := s.Resolve(ctx)
	if err != nil {
		return Plan{}, err
	}
	spec := s.Plan.Spec()
	p := Plan{Reports: spec.Reports, Exploratory: s.Exploratory(), Gates: []Gate{}, Matrix: s.Matrix}
	if spec.Precondition != nil {
		p.Precondition = new(stepOf(string(gates.RolePrecondition), spec.Precondition, s.OnHost))
	}
	for i, g := range spec.Gates {
		p.Gates = append(p.Gates, gateOf(g, resolved[i], s))
	}
	for _, row := range s.Skipped {
		p.Skipped = append(p.Skipped, row.Name)
	}
	if s.Notes {
		p.Notes = s.Manifest.Releases.Page
	}
	p.Change = changeOf(s)
	if render := s.Manifest.Report.Render; render != nil && !p.Exploratory {
		p.Render = new(stepOf("render", render, false))
	}
	return p, nil
}

func gateOf(g gates.Gate, resolved gates.Resolved, s *pipeline.Selection) Gate {
	described := Gate{
		Name: g.Name, Needs: g.Needs, Timeout: textfmt.Duration(g.Timeout), Evidence: evidenceOf(g),
		Retries: g.Retries, Artifacts: g.Artifacts, Outputs: g.Outputs, Optional: g.Optional,
		Inputs: inputsOf(g, resolved),
		Reuse:  "yes, if it has passed with the same inputs, images and variables",
	}
	if resolved.NotReusable != "" {
		described.Reuse = "no, since " + resolved.NotReusable
	}
	if g.Cell != nil {
		described.Matrix = g.Cell.Values
	}
	add := func(role gates.Role, c gates.Command) {
		if c != nil {
			described.Steps = append(described.Steps, stepOf(string(role), c, s.OnHost))
		}
	}
	if !s.OnHost {
		for _, service := range s.Manifest.Extras[g.Name].Services {
			add(gates.Role("service "+service.Name), service.Command)
		}
	}
	add(gates.RolePrecondition, g.Precondition)
	add(gates.RolePreamble, g.Preamble)
	if g.Split != nil {
		add(gates.RoleDiscovery, g.Split.Discover)
		described.Split = fmt.Sprintf("a part for each of %s, with %s each",
			cmp.Or(strings.Join(g.Split.Files, ", "), "discovery's lines"), textfmt.Duration(g.Split.Timeout))
	}
	add(gates.RoleRunner, g.Command)
	if g.Args && len(s.Args) > 0 {
		described.Steps[len(described.Steps)-1].Arguments = s.Args
	}
	return described
}

func inputsOf(g gates.Gate, resolved gates.Resolved) string {
	switch {
	case len(g.Inputs) == 0:
		return ""
	case resolved.Err != nil:
		return "as things are now, " + resolved.Err.Error()
	}
	text := "a copy of " + textfmt.Count(len(resolved.Inputs.Names), "file") + ", from " + strings.Join(g.Inputs, ", ")
	if len(resolved.Producers) > 0 {
		text += "\nand the outputs of " + textfmt.List(resolved.Producers, 10, ", ")
	}
	return text
}

func evidenceOf(g gates.Gate) string {
	places := slices.Clone(g.ResultsFrom)
	if g.Split != nil {
		places = []string{"each part's GATEHOUSE_RESULTS"}
	} else if g.JUnit != "" {
		places = append(places, g.JUnit)
	}
	var kinds []string
	if len(places) > 0 {
		kinds = []string{"fresh reports in " + strings.Join(places, ", ")}
	}
	if g.MinTests > 0 {
		kinds[0] += ", with at least " + textfmt.Count(g.MinTests, "test")
	}
	if len(g.FindingsFrom) > 0 {
		kinds = append(kinds, fmt.Sprintf("findings from %s, with fail_on: %s",
			strings.Join(g.FindingsFrom, ", "), cmp.Or(g.FailOn, gates.FailOnError)))
	}
	if len(g.CoverageFrom) > 0 {
		kinds = append(kinds, "fresh coverage in "+strings.Join(g.CoverageFrom, ", "))
	}
	return cmp.Or(strings.Join(kinds, "\n"), "none: the exit code alone")
}

func stepOf(role string, anyCommand gates.Command, onHost bool) Step {
	step := Step{Role: role, Command: cmp.Or(anyCommand.String(), "the image's own command")}
	c, ok := anyCommand.(*command.Container)
	if !ok || onHost {
		return step
	}
	step.Image, step.Pin, step.Network = c.ImageName, pinOf(c), cmp.Or(c.Network, command.ServicesNetwork)
	if c.Workdir != "" {
		step.Mounts = []string{"the root at " + c.Workdir}
	}
	for _, m := range c.Mounts {
		text := m.Source + " at " + m.Target
		if m.ReadOnly {
			text += " (read-only)"
		}
		step.Mounts = append(step.Mounts, text)
	}
	for _, cache := range c.Caches {
		step.Mounts = append(step.Mounts, "the cache "+cache.Volume+" at "+cache.Path)
	}
	step.Env = slices.Concat(slices.Sorted(maps.Keys(c.Env)), c.PassEnv)
	for _, name := range c.Secrets {
		step.Env = append(step.Env, name+" (secret)")
	}
	return step
}

func pinOf(c *command.Container) string {
	if c.Build != nil {
		return "the id of the build"
	}
	pin := c.Image.Pin()
	if pin.Layers != "" {
		return "local layers " + pin.Layers
	}
	return cmp.Or(pin.Digest, "not pinned")
}
