package container

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/command"
	"github.com/moby/buildkit/frontend/dockerfile/parser"
	"github.com/moby/buildkit/frontend/dockerfile/shell"
)

// A dockerfile is a Dockerfile as BuildKit reads it.
type dockerfile struct {
	content      []byte
	instructions []*parser.Node
	bases        []base
	// edited holds the instructions that are sent in place of the written ones, each as one line.
	edited map[*parser.Node]string
}

// A base is an image that a Dockerfile uses.
type base struct {
	ref      Reference
	platform Platform
	// written is how the instruction spells it, variables and all.
	written     string
	instruction *parser.Node
}

// Bases lists the images that the Dockerfile's FROM, COPY --from and RUN --mount name, leaving out its own stages.
func (b Build) Bases() ([]Reference, error) {
	file, err := b.parse()
	if err != nil {
		return nil, err
	}
	refs := make([]Reference, len(file.bases))
	for i, base := range file.bases {
		refs[i] = base.ref
	}
	return refs, nil
}

func (b Build) parse() (*dockerfile, error) {
	content, err := os.ReadFile(b.dockerfile())
	if err != nil {
		return nil, err
	}
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	parsed, err := parser.Parse(bytes.NewReader(content))
	if located, ok := errors.AsType[*parser.LocationError](err); ok {
		return nil, atLine(max(located.Locations[0][0].Start.Line, 1), err)
	} else if err != nil {
		return nil, err
	}
	finder := baseFinder{
		build: b, lex: shell.NewLex(parsed.EscapeToken), instructions: parsed.AST.Children,
		globals: b.platformArgs(), triggers: map[string][]*parser.Node{},
	}
	for _, node := range finder.instructions {
		if err := finder.read(node, node); err != nil {
			return nil, atLine(node.StartLine, err)
		}
	}
	return &dockerfile{content, finder.instructions, finder.bases, map[*parser.Node]string{}}, nil
}

func atLine(line int, err error) error { return fmt.Errorf("line %d of the Dockerfile: %w", line, err) }

// variables are a Dockerfile's build arguments.
type variables map[string]string

// platformArgs returns the arguments that BuildKit defines by itself.
func (b Build) platformArgs() variables {
	args := variables{}
	for prefix, p := range map[string]Platform{"BUILD": ownPlatform, "TARGET": cmp.Or(b.Platform, ownPlatform)} {
		args[prefix+"PLATFORM"], args[prefix+"OS"] = p.String(), p.spec.OS
		args[prefix+"ARCH"], args[prefix+"VARIANT"] = p.spec.Architecture, p.spec.Variant
	}
	for name := range args {
		if given, ok := b.Args[name]; ok {
			args[name] = given
		}
	}
	return args
}

func (v variables) Keys() []string { return slices.Sorted(maps.Keys(v)) }

func (v variables) Get(name string) (string, bool) {
	value, ok := v[name]
	return value, ok
}

// A baseFinder reads instructions in order, and collects the images that they name.
type baseFinder struct {
	build        Build
	lex          *shell.Lex
	instructions []*parser.Node

	// globals are declared before the first FROM, and are all that a FROM can see. locals is nil until then.
	globals, locals variables
	// triggers has an entry for each stage so far, with its ONBUILD instructions.
	triggers map[string][]*parser.Node
	stage    string
	bases    []base
}

// read takes in a node, which is the instruction itself or what follows its ONBUILD.
func (f *baseFinder) read(instruction, node *parser.Node) error {
	switch keyword(node) {
	case command.Arg:
		return f.declare(words(node))
	case command.From:
		return f.from(node)
	case command.Onbuild:
		f.triggers[f.stage] = append(f.triggers[f.stage], node)
	case command.Copy:
		for _, source := range flagValues(node, "from") {
			if _, err := strconv.Atoi(source); err != nil { // a number is a stage
				return f.add(instruction, source, f.locals, f.build.Platform)
			}
		}
	case command.Run:
		for _, source := range mountSources(node) {
			// A mount may name a stage that comes later.
			isStage := func(n *parser.Node) bool { return stageName(n) == strings.ToLower(source) }
			if slices.ContainsFunc(f.instructions, isStage) {
				continue
			}
			if err := f.add(instruction, source, f.locals, f.build.Platform); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *baseFinder) declare(assignments []string) error {
	scope := f.locals
	if scope == nil {
		scope = f.globals
	}
	for _, assignment := range assignments {
		name, written, hasDefault := strings.Cut(assignment, "=")
		if given, ok := f.build.Args[name]; ok {
			scope[name] = given
		} else if hasDefault {
			value, _, err := f.lex.ProcessWord(written, scope)
			if err != nil {
				return err
			}
			scope[name] = value
		}
	}
	return nil
}

func (f *baseFinder) from(node *parser.Node) error {
	if node.Next == nil {
		return errors.New("FROM names no image")
	}
	platform := f.build.Platform
	for _, written := range flagValues(node, "platform") {
		// The builder reports a platform that it cannot read.
		text, _, _ := f.lex.ProcessWord(written, f.globals)
		if parsed, err := ParsePlatform(text); err == nil {
			platform = parsed
		}
	}
	if err := f.add(node, node.Next.Value, f.globals, platform); err != nil {
		return err
	}
	f.locals = maps.Clone(f.globals)
	parent, _, _ := f.lex.ProcessWord(node.Next.Value, f.globals)
	for _, trigger := range f.triggers[strings.ToLower(parent)] {
		if err := f.read(trigger, triggered(trigger)); err != nil {
			return err
		}
	}
	f.stage = stageName(node)
	f.triggers[f.stage] = nil
	return nil
}

func (f *baseFinder) add(instruction *parser.Node, written string, scope variables, platform Platform) error {
	name, _, err := f.lex.ProcessWord(written, scope)
	if err != nil {
		return err
	}
	if _, isStage := f.triggers[strings.ToLower(name)]; isStage && name != "" || name == "scratch" {
		return nil
	}
	ref, err := ParseReference(name)
	// A trigger is read once for each stage that sets it off.
	same := func(b base) bool { return b.instruction == instruction && b.written == written }
	seen := keyword(instruction) == command.Onbuild && slices.ContainsFunc(f.bases, same)
	if err == nil && !seen {
		f.bases = append(f.bases, base{ref, platform, written, instruction})
	}
	return err
}

func keyword(node *parser.Node) string { return strings.ToLower(node.Value) }

func words(node *parser.Node) (all []string) {
	for word := node.Next; word != nil; word = word.Next {
		all = append(all, word.Value)
	}
	return all
}

// triggered returns the instruction after an ONBUILD, and any other as it is.
func triggered(node *parser.Node) *parser.Node {
	if keyword(node) == command.Onbuild && node.Next != nil && len(node.Next.Children) > 0 {
		return node.Next.Children[0]
	}
	return node
}

// stageName returns the name that a FROM gives its stage, or "".
func stageName(node *parser.Node) string {
	if all := words(node); keyword(node) == command.From && len(all) == 3 {
		return strings.ToLower(all[2])
	}
	return ""
}

func flagValues(node *parser.Node, name string) (values []string) {
	for _, flag := range node.Flags {
		if value, ok := strings.CutPrefix(flag, "--"+name+"="); ok {
			values = append(values, value)
		}
	}
	return values
}

func mountSources(node *parser.Node) (sources []string) {
	for _, mount := range flagValues(node, "mount") {
		for field := range strings.SplitSeq(mount, ",") {
			key, value, _ := strings.Cut(strings.Trim(field, `"`), "=")
			if strings.EqualFold(key, "from") && value != "" {
				sources = append(sources, value)
			}
		}
	}
	return sources
}

// replace makes the Dockerfile use another name for a base.
func (d *dockerfile) replace(b base, name string) error {
	line, edited := d.edited[b.instruction]
	if !edited {
		line = b.instruction.Original
	}
	before := `(?i:from)=["']?`
	if keyword(b.instruction) == command.From {
		before = `^\S+\s+(?:--\S+\s+)*`
	}
	pattern := regexp.MustCompile(before + `(` + regexp.QuoteMeta(b.written) + `)(?:["',\s]|$)`)
	at := pattern.FindStringSubmatchIndex(line)
	if at == nil {
		err := fmt.Errorf("%s cannot be pinned as it is quoted; write it without quotes", b.ref)
		return atLine(b.instruction.StartLine, err)
	}
	d.edited[b.instruction] = line[:at[2]] + name + line[at[3]:]
	return nil
}

// String returns the Dockerfile with its edits.
// Where an edit joined lines, blank ones are added, so that line numbers stay the same.
func (d *dockerfile) String() string {
	lines := strings.SplitAfter(string(d.content), "\n")
	for node, line := range d.edited {
		end := node.EndLine
		for _, heredoc := range node.Heredocs {
			end -= strings.Count(heredoc.Content, "\n") + 1
		}
		clear(lines[node.StartLine-1 : end])
		padding := strings.Repeat("\n", end-node.StartLine)
		lines[node.StartLine-1] = line + "\n"
		lines[node.EndLine-1] += padding
	}
	return strings.Join(lines, "")
}
