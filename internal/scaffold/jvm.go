package scaffold

import (
	"cmp"
	"regexp"
	"slices"
)

const gradleBuilds = "build.gradle{,.kts}"

var gradleDistribution = regexp.MustCompile(`(?m)^distributionUrl.*gradle-(\d+\.\d+)`)

// GradleVersion returns the version that a project's wrapper runs. Without one it is that of the gradle image.
func (f *folder) GradleVersion() string {
	m := gradleDistribution.FindStringSubmatch(f.read("gradle/wrapper/gradle-wrapper.properties"))
	if m == nil || !f.Has("gradlew") {
		return "9.1"
	}
	return m[1]
}

// GradleToolchain returns the version of Java that the build asks to compile and test with, or "".
func (f *folder) GradleToolchain() string {
	return newest(f.FindBelow("*.gradle{,.kts}", `(?:JavaLanguageVersion\.of|jvmToolchain)\(\s*['"]?(\d+)`))
}

// gradleJDKs returns the releases of Java with long-term support that the project's Gradle can run on, oldest first.
func (f *folder) gradleJDKs() (jdks []string) {
	gradle := f.GradleVersion()
	for _, jdk := range []struct{ version, from, before string }{
		{"8", "0", "9.0"}, {"11", "5.0", "9.0"}, {"17", "7.3", ""}, {"21", "8.5", ""}, {"25", "9.1", ""},
	} {
		if !isBefore(gradle, jdk.from) && (jdk.before == "" || isBefore(gradle, jdk.before)) {
			jdks = append(jdks, jdk.version)
		}
	}
	return jdks
}

// GradleJDK returns the version of Java that runs Gradle itself. If it can be the toolchain, one JDK is enough.
func (p Project) GradleJDK() string {
	jdks := p.gradleJDKs()
	if toolchain := p.GradleToolchain(); slices.Contains(jdks, toolchain) {
		return p.Version(toolchain)
	}
	if len(p.Versions) == 0 && !slices.Contains(jdks, java.defaultVersion) {
		return newest(jdks)
	}
	return p.Version("")
}

func needsSecondJDK(p Project) bool {
	return cmp.Or(p.GradleToolchain(), p.GradleJDK()) != p.GradleJDK()
}

// GradleHasJaCoCo reports whether the build has JaCoCo write XML, which it does only when asked.
func (f *folder) GradleHasJaCoCo() bool {
	return len(f.FindBelow(gradleBuilds, `(?s)(jacocoTestReport).*xml\.(?:required|enabled)[\s=.set(]+true`)) > 0
}

var (
	// optionalInPom matches the parts of a pom.xml that an ordinary build does not act on.
	optionalInPom = anyOf(`(?s)<!--.*?-->`, `<profiles>.*</profiles>`, `<pluginManagement>.*?</pluginManagement>`)
	jacocoAgent   = regexp.MustCompile(`(?s)jacoco-maven-plugin.*<goal>prepare-agent</goal>`)
)

// MavenHasJaCoCo reports whether every build attaches JaCoCo to the tests.
func (f *folder) MavenHasJaCoCo() bool {
	return jacocoAgent.MatchString(optionalInPom.ReplaceAllString(f.read("pom.xml"), ""))
}
