package scaffold

// A gate's copy has no .git, from which some builds take their version.

// versionVariables has, for each Python tool that does, the variable that tells it the version instead.
var versionVariables = []struct{ tool, variable string }{
	{`setuptools[-_]scm|use_scm_version|hatch[-_]vcs|flit[-_]scm`, "SETUPTOOLS_SCM_PRETEND_VERSION"},
	{`source *= *["']scm["']`, "PDM_BUILD_SCM_VERSION"},
	{`poetry[-_]dynamic[-_]versioning`, "POETRY_DYNAMIC_VERSIONING_BYPASS"},
	{`uv-dynamic-versioning`, "UV_DYNAMIC_VERSIONING_BYPASS"},
	{`\bpbr\b`, "PBR_VERSION"},
}

// VersionVariable returns the one that the project's build needs, or "".
func (p Project) VersionVariable() string {
	for _, v := range versionVariables {
		if p.FindBelow(p.kind.language.packaging, "("+v.tool+")") != nil {
			return v.variable
		}
	}
	return ""
}

// ProjectVersion returns that of the latest tag, or a made-up one.
func (p Project) ProjectVersion() string { return p.repo.version }

// asksGit matches the build tools that have no such variable, and the usual calls of git itself.
const asksGit = `(?i)(versioningit|versioneer|dunamai|git-?version|git-commit-id|git-properties|` +
	`buildnumber-maven|jgitver|grgit|axion|nebula\.release|vergen|` +
	`\bgit(?:_executable)?\W+(?:describe|rev-parse|rev-list)\b)`

// NeedsRepository reports whether the project's build or tests ask git about it.
func (p Project) NeedsRepository() bool {
	l := p.kind.language
	return p.FindBelow(l.buildFiles, asksGit) != nil || p.FindBelow(l.packaging, asksGit) != nil ||
		p.RunsTests() && p.FindBelow(l.sources, `(--show-toplevel)`) != nil
}
