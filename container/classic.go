package container

import (
	"cmp"
	"fmt"
	"regexp"
	"runtime"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/command"
	"github.com/moby/buildkit/frontend/dockerfile/parser"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
)

var (
	// standardSyntax matches the names of the Dockerfile language itself, as opposed to another front end.
	standardSyntax = regexp.MustCompile(`(^|/)docker/dockerfile(-upstream)?([:@]|$)`)
	gitURL         = regexp.MustCompile(`^(git@|git://|ssh://|https?://.*\.git(#.*)?$)`)
)

// buildKitFeature names the first thing in the Dockerfile that only BuildKit understands, or returns "".
// The classic builder refuses some of these, but builds a wrong image from others: it skips a heredoc's commands.
func (d *dockerfile) buildKitFeature() (name string, line int) {
	if syntax, _, at, ok := parser.DetectSyntax(d.content); ok && !standardSyntax.MatchString(syntax) {
		return "the syntax " + syntax, at[0].Start.Line
	}
	for _, instruction := range d.instructions {
		if len(instruction.Heredocs) > 0 {
			return fmt.Sprintf("a heredoc (<<%s)", instruction.Heredocs[0].Name), instruction.StartLine
		}
		if name := buildKitOption(triggered(instruction)); name != "" {
			return name, instruction.StartLine
		}
	}
	return "", 0
}

func buildKitOption(node *parser.Node) string {
	switch keyword(node) {
	case command.Run, command.Copy, command.Add:
		for _, flag := range node.Flags {
			if name, _, _ := strings.Cut(flag, "="); name != "--from" && name != "--chown" {
				return strings.ToUpper(node.Value) + " " + name
			}
		}
	}
	for _, source := range words(node) {
		if keyword(node) == command.Add && gitURL.MatchString(source) {
			return "ADD of a git repository"
		}
	}
	return ""
}

// platformArgs returns the arguments that BuildKit defines by itself.
// The engine is on this machine, so it has this program's processor.
func (b Build) platformArgs() variables {
	own := &ocispec.Platform{OS: "linux", Architecture: runtime.GOARCH}
	args := variables{}
	for prefix, spec := range map[string]*ocispec.Platform{"BUILD": own, "TARGET": cmp.Or(b.Platform.spec, own)} {
		args[prefix+"PLATFORM"], args[prefix+"OS"] = Platform{spec}.String(), spec.OS
		args[prefix+"ARCH"], args[prefix+"VARIANT"] = spec.Architecture, spec.Variant
	}
	for name := range args {
		if given, ok := b.Args[name]; ok {
			args[name] = given
		}
	}
	return args
}

// declare puts an ARG before the first instruction for each of the arguments that the Dockerfile mentions.
// The classic builder would leave them empty.
func (d *dockerfile) declare(args variables) {
	first := d.instructions[0]
	for _, name := range args.Keys() {
		if strings.Contains(string(d.content), name) {
			d.edited[first] = fmt.Sprintf("ARG %s=%q\n%s", name, args[name], cmp.Or(d.edited[first], first.Original))
		}
	}
}
