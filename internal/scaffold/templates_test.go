package scaffold_test

import (
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/scaffold"
)

// written returns the text of all of a draft's files, once its manifest has loaded without a warning about a key.
func written(t *testing.T, d *scaffold.Draft) string {
	t.Helper()
	var text strings.Builder
	for _, f := range d.Files {
		if created, err := f.Create(); !created {
			t.Fatalf("%s was not written: %v", f.Path, err)
		}
		content, err := os.ReadFile(f.Path)
		if err != nil {
			t.Fatal(err)
		}
		text.Write(content)
	}
	if _, err := manifest.Load(d.Files[0].Path, manifest.Options{}); err != nil {
		t.Fatalf("%v\n%s", err, &text)
	}
	return text.String()
}

// checkText looks for each line of want in a text. One that starts with "!" must be absent.
func checkText(t *testing.T, text, want string) {
	t.Helper()
	for line := range strings.SplitSeq(want, "\n") {
		if part, absent := strings.CutPrefix(line, "!"); strings.Contains(text, part) == absent {
			t.Errorf("want %q in:\n%s", line, text)
		}
	}
}

func with(base files, more ...string) files {
	all := maps.Clone(base)
	for i := 0; i < len(more); i += 2 {
		all[more[i]] = more[i+1]
	}
	return all
}

func gradle(version, build string) files {
	url := `https\://services.gradle.org/distributions/gradle-` + version + "-bin.zip"
	return files{
		"gradlew": "", "build.gradle": build,
		"gradle/wrapper/gradle-wrapper.properties": "distributionUrl=" + url + "\r\n",
	}
}

func dotnet(frameworks, global string) files {
	return files{
		"Shop.sln": "", "global.json": global,
		"Shop/Shop.csproj":        "<TargetFrameworks>net6.0;netstandard2.0</TargetFrameworks>",
		"Shop.Tests/Tests.csproj": "<TargetFrameworks>" + frameworks + "</TargetFrameworks> xunit",
	}
}

var (
	pythonProject = files{"pyproject.toml": "[project]\n", "tests/test_cart.py": ""}
	jestProject   = files{"package.json": `{"devDependencies": {"jest": "30"}}`}
)

func eslint(version, script string) files {
	return files{
		"eslint.config.js": "",
		"package.json":     `{"devDependencies": {"eslint": "` + version + `"}, "scripts": {"lint": "` + script + `"}}`,
	}
}

func TestWhatATemplateWrites(t *testing.T) {
	const jacoco = "<artifactId>jacoco-maven-plugin</artifactId><goal>prepare-agent</goal>"
	for name, tc := range map[string]struct {
		files files
		want  string
	}{
		"pytest keeps its cache": {pythonProject, "args: true\n!--cache-clear\n!coverage_from: "},
		"pytest-cov": {
			with(pythonProject, "requirements-dev.txt", "pytest-cov==7\n"),
			"--cov --cov-report\ncoverage_from: out/coverage.xml",
		},
		"pytest-cov as a remark": {with(pythonProject, "requirements.txt", "# pytest-cov\n"), "!--cov"},
		"uv": {
			with(pythonProject,
				"uv.lock", "",
				"pyproject.toml", "[tool.uv.workspace]\n[dependency-groups]\ntest = []\n"),
			"uv sync --locked\n--all-packages --group test",
		},
		"Poetry": {
			with(pythonProject, "poetry.lock", "", "pyproject.toml", "[tool.poetry.group.tests.dependencies]\n"),
			"poetry install --no-interaction --with tests",
		},

		"pnpm by its lock": {
			with(jestProject, "pnpm-lock.yaml", "lockfileVersion: '6.0'\n"),
			"pnpm@8)\npnpm install --frozen-lockfile --store-dir ~/",
		},
		"pnpm by name": {
			files{
				"pnpm-lock.yaml": "",
				"package.json":   `{"packageManager": "pnpm@9.15.4+sha512.b2", "devDependencies": {"jest": "30"}}`,
			},
			"pnpm@9.15.4)\n!npx",
		},
		"pnpm by devEngines": {
			files{"package.json": `{"devDependencies": {"jest": "30"},
				"devEngines": {"packageManager": [{"name": "pnpm", "version": "^11.8.0"}]}}`},
			"pnpm@^11.8.0\n!npx\n!--frozen-lockfile",
		},
		"Yarn with Plug'n'Play": {
			with(jestProject, "yarn.lock", "__metadata:\n", ".pnp.cjs", ""),
			"--immutable\n" + `"!.pnp.*"` + "\n~/.yarn/berry/cache\n!path: node_modules",
		},
		"Mocha with its script's arguments": {
			files{"test/a.js": "", "package.json": `{"devDependencies": {"mocha": "11", "nyc": "17"},
				"scripts": {"test": "nyc mocha --require ./setup -R spec --bail test/"}}`},
			"nyc --reporter=lcovonly\nmocha --require ./setup test/ --forbid-only --reporter json\ncoverage_from",
		},
		"a script's variables": {
			files{"package.json": `{"devDependencies": {"jest": "30"},
				"scripts": {"test": "cross-env CI=1 NODE_OPTIONS=--experimental-vm-modules jest"}}`},
			`$PATH" NODE_OPTIONS=--experimental-vm-modules` + "\n!CI=1",
		},
		"a hook's arguments": {
			with(pythonProject, ".pre-commit-config.yaml",
				`repos: [{hooks: [{id: black, args: [--config, pyproject.toml]},
 {id: flake8, args: ["--ignore=E1, W5"]}]}]`),
			"black --quiet --config pyproject.toml .\nflake8 '--ignore=E1, W5'",
		},
		"a folder of requirements": {with(pythonProject, "requirements/test.txt", ""), "-r requirements/test.txt"},
		"Mocha 8": {
			files{"package.json": `{"devDependencies": {"mocha": "^8.4.0"}}`}, "xunit\nout/mocha.xml",
		},
		"Prettier": {
			files{"package.json": `{"devDependencies": {"prettier": "3"},
 "scripts": {"a": "prettier --check '**/*.md'"}}`},
			"prettier --write '**/*.md' >\n" + `inputs: [., "!gatehouse.yaml", "!.github/workflows/gatehouse*"]`,
		},

		"requirements with hashes": {
			with(pythonProject, "requirements.txt", "", "requirements-docs.txt", ""),
			"--user -r requirements.txt\n--user pytest -e .\n!requirements-docs\n.local/bin",
		},
		"setuptools-scm": {
			with(pythonProject, "pyproject.toml", "[tool.setuptools_scm]\n"),
			`SETUPTOOLS_SCM_PRETEND_VERSION: "0.1.0"` + "\n!git init",
		},
		"versioningit": {with(pythonProject, "pyproject.toml", "[tool.versioningit]\n"), "git init\n!PRETEND"},
		"a Gradle plugin that asks git": {
			gradle("8.14", `id("pl.allegro.tech.build.axion-release")`), "git init\nimage: gradle:jdk21",
		},
		"flake8 by pre-commit": {
			with(pythonProject, ".pre-commit-config.yaml", `repos:
- repo: https://github.com/pycqa/flake8
  rev: 7.1.0
  hooks: [{id: flake8, args: [--max-line-length=100], additional_dependencies: [flake8-bugbear]}]`),
			"flake8==7.1.0 flake8-bugbear\nflake8 --max-line-length=100\nfindings_from: stdout",
		},
		"mypy on the code": {with(pythonProject, "mypy.ini", "[mypy]\n", "src/a.py", ""), "python -m mypy src"},
		"mypy on its own files": {
			with(pythonProject, "mypy.ini", "[mypy]\nstrict = true\nfiles = src\n", "src/a.py", ""), "!mypy src",
		},
		"no cache holds a login": {
			with(gradle("9.2", ""), "pom.xml", "", "go.mod", ""),
			"~/.m2/repository}\n~/.gradle/caches/modules-2}\n!~/.gradle}\n!~/.cache}\n-modcacherw\n!sed ",
		},
		"Vitest alone": {files{"package.json": `{"devDependencies": {"vitest": "3"}}`}, "!coverage_from: "},
		"Vitest with V8": {
			files{"package.json": `{"devDependencies": {"vitest": "3", "@vitest/coverage-v8": "3"}}`},
			"--coverage.enabled\ncoverage_from: out/coverage/lcov.info",
		},

		"JaCoCo":              {files{"pom.xml": jacoco}, "test jacoco:report\ncoverage_from: "},
		"JaCoCo in a profile": {files{"pom.xml": "<profiles>" + jacoco + "</profiles>"}, "!jacoco"},

		"Gradle 7.4": {gradle("7.4.2", ""), "image: eclipse-temurin:17\n--init-script\n--rerun-tasks\n!--test-dry-run"},
		"Gradle 8.4": {gradle("8.4", ""), "image: eclipse-temurin:17\n--test-dry-run\n!--rerun-tasks"},
		"Gradle on its toolchain": {
			gradle("8.14", "kotlin { jvmToolchain(11) }"),
			"image: eclipse-temurin:11\n!FROM",
		},
		"too old a toolchain": {
			gradle("9.2.0", "JavaLanguageVersion.of(11)"),
			`JAVA: "21"` + "\nCOPY --from=eclipse-temurin:11 ",
		},
		"too new a toolchain": {
			gradle("8.14", "JavaLanguageVersion.of(25)"),
			`JAVA: "21"` + "\nCOPY --from=eclipse-temurin:25 ",
		},
		"Gradle with JaCoCo's XML": {
			gradle("8.14", "jacocoTestReport {\n reports { xml.required = true } }"),
			`"$@" jacocoTestReport` + "\ncoverage_from: ",
		},

		"a feature band": {
			dotnet("net8.0", `{"sdk": {"version": "8.0.204"}}`),
			"image: mcr.microsoft.com/dotnet/sdk:8.0.204\n!FROM",
		},
		"any feature band": {
			dotnet("net8.0", `{"sdk": {"version": "8.0.204", "rollForward": "latestFeature"}}`),
			"sdk:8.0\n!sdk:8.0.",
		},
		"any later SDK": {
			dotnet("net9.0", `{"sdk": {"version": "8.0.100", "rollForward": "latestMajor"}}`),
			"sdk:9.0\n!FROM",
		},
		"several runtimes": {
			dotnet("net10.0;net8.0;net9.0", ""),
			"FROM mcr.microsoft.com/dotnet/sdk:10.0\naspnet:8.0\naspnet:9.0\n!aspnet:10\n!aspnet:6",
		},
		"an older runtime": {
			dotnet("net8.0", `{"sdk": {"version": "9.0.100"}}`),
			"FROM mcr.microsoft.com/dotnet/sdk:9.0.100\naspnet:8.0",
		},
		".NET and coverlet": {
			files{"T.csproj": `xunit <PackageReference Include="coverlet.collector"/>`},
			"XPlat Code Coverage\nresults_from: out/trx/*.trx",
		},

		"ruff by its lock": {
			with(pythonProject,
				"ruff.toml", "",
				"uv.lock", "[[package]]\r\nname = \"ruff\"\r\nversion = \"0.9.1\"\r\n"),
			"name: lint\nruff:0.9.1\n--no-fix\nfindings_from: out/ruff.sarif",
		},
		"ruff by pre-commit": {
			files{
				"pyproject.toml": "[tool.ruff.lint]\n",
				".pre-commit-config.yaml": "- repo: https://github.com/astral-sh/ruff-pre-commit\n" +
					"  rev: 0abc # frozen: v0.8.2\n",
			},
			"ruff:0.8.2\nname: unit\nfill it in",
		},
		"golangci-lint 2": {
			files{"go.mod": "", ".golangci.yml": "version: \"2\"\n"},
			"golangci-lint:v2.\n--output.checkstyle.path",
		},
		"golangci-lint 1": {
			files{"a/go.mod": "", "b/go.mod": "", ".golangci.toml": ""},
			"name: lint-a\nname: lint-b\ngolangci-lint:v1.\n--out-format",
		},
		"ESLint 8": {
			with(eslint("^8.57.0", "tsc && eslint src --fix --cache -f stylish --ext .ts"), "src/a.ts", ""),
			"eslint src --ext .ts --output-file\n--format checkstyle",
		},
		"ESLint 9": {
			eslint("^9", "eslint $(git ls-files)"),
			"eslint . --output-file\neslint-formatter-checkstyle@",
		},
		"ESLint is not set up": {files{"package.json": `{"devDependencies": {"eslint": "9"}}`}, "!name: lint"},

		"a Python package": {
			with(pythonProject, "shop/__init__.py", "", "tests/__init__.py", "", "docs/conf.py", ""),
			"code: [shop]\n" + `tests: ["**/tests"]` + "\nguard: true\n# mutate: 3m",
		},
		"two Go modules": {
			files{"go.mod": "", "a.go": "", "tools/go.mod": "", "tools/a.go": "", "tools/a_test.go": ""},
			`code: ["**/*.go"]` + "\n" + `tests: ["**/*_test.go"]`,
		},
		"a project below the root": {
			files{"web [1]/package.json": jestProject["package.json"], "web [1]/src/a.js": ""},
			`code: ["web \\[1\\]/src"]` + "\n!tests: [",
		},
		".NET without a solution": {
			files{"A/a.cs": "", "A.T/T.csproj": "xunit", "A.T/t.cs": ""},
			`code: ["**/*.cs"]` + "\ntests: [A.T]",
		},
		"no code": {files{"go.mod": ""}, "!change:"},
	} {
		t.Run(name, func(t *testing.T) { checkText(t, written(t, draft(t, tc.files)), tc.want) })
	}
}
