package locate

import (
	"encoding/xml"
	"maps"
	"path"
	"slices"
	"strings"
)

// moduleOf returns the nearest folder above a file that has a build file, or else the top.
func (x *Index) moduleOf(file string) string {
	for _, dir := range ancestors(path.Dir(file)) {
		if x.files().modules[dir] {
			return dir
		}
	}
	return "."
}

// isCalled reports whether a module has a name, by its folder or by its pom.xml.
func (x *Index) isCalled(module, name string) bool {
	folder := strings.Trim(strings.ReplaceAll(name, ":", "/"), "/") // Gradle's paths have colons
	return strings.HasSuffix("/"+module, "/"+folder) || name == x.artifacts.get(module, func() string {
		var pom struct {
			ID string `xml:"artifactId"`
		}
		_ = xml.Unmarshal([]byte(x.source(path.Join(module, "pom.xml"))), &pom) // a broken one has no name
		return strings.TrimSpace(pom.ID)
	})
}

// inGroup returns the candidates in the module or the folder that one of JaCoCo's groups is named after.
// known is false if the name fits neither them nor any other module.
func (v *view) inGroup(candidates []string, group string) (files []string, known bool) {
	if group == "" {
		return nil, false
	}
	for _, fits := range []func(file string) bool{
		func(file string) bool { return v.isCalled(v.moduleOf(file), group) },
		func(file string) bool { return strings.Contains("/"+file, "/"+group+"/") },
	} {
		files = slices.DeleteFunc(slices.Clone(candidates), func(file string) bool { return !fits(file) })
		if len(files) > 0 {
			return files, true
		}
	}
	return nil, v.hasModule(group)
}

// hasModule reports whether a module below the top has a name.
func (x *Index) hasModule(name string) bool {
	return x.moduleNames.get(name, func() bool {
		for module := range x.files().modules {
			if module != "." && x.isCalled(module, name) {
				return true
			}
		}
		return false
	})
}

var wordBreaks = strings.NewReplacer("-", "/", "_", "/", ".", "/")

// naming says how much of the end of a folder's path is repeated in the path of the report, in bytes. So reports that
// were collected as coverage/packages/tax/lcov.info or coverage/tax.info are both named after packages/tax.
func (v *view) naming(dir string) int {
	if _, holdsReport := relativeTo(dir, v.report); holdsReport {
		return 0
	}
	_, words, _ := strings.Cut(wordBreaks.Replace(v.fromRoot(v.report)), "/") // the first only says "coverage"
	for end := dir; end != ""; _, end, _ = strings.Cut(end, "/") {
		telling := v.files().modules[dir] || strings.Contains(end, "/")
		if telling && strings.Contains("/"+words+"/", "/"+wordBreaks.Replace(end)+"/") {
			return len(end)
		}
	}
	return 0
}

// mostNamed returns the items with the highest score above 0.
func mostNamed(items []string, score func(string) int) (best []string) {
	highest := 1
	for _, item := range items {
		if n := score(item); n > highest {
			best, highest = []string{item}, n
		} else if n == highest {
			best = append(best, item)
		}
	}
	return best
}

// findBase looks for the folder that the relative paths of a coverage report start from, where the report does not
// lie in it. That is the one folder from which all of them lead to files, or of several the one it is named after.
func (v *view) findBase(paths []string) {
	fitting, votes := 0, map[string]int{}
	for _, p := range paths {
		files := v.files().endingIn(p)
		if len(files) > 0 && !v.isIgnored(path.Join(v.cwd, p)) {
			fitting++
			for _, file := range files {
				votes[path.Clean(strings.TrimSuffix(file, p))]++
			}
		}
	}
	if fitting == 0 { // the paths may be those of an image that held one module
		if named := mostNamed(slices.Collect(maps.Keys(v.files().modules)), v.naming); len(named) == 1 {
			v.bases = append(v.bases, named[0])
		}
		return
	}
	if own := v.bases[0]; own != v.root && votes[own] > 0 {
		v.home = own
		return
	}
	maps.DeleteFunc(votes, func(_ string, n int) bool { return n < fitting })
	folders := slices.Collect(maps.Keys(votes))
	if len(folders) > 1 || fitting == 1 {
		folders = mostNamed(folders, v.naming)
	}
	if len(folders) == 1 && !isLibrary(v.fromRoot(folders[0])) {
		v.bases = slices.Insert(v.bases, 0, folders[0])
	}
}

// isIgnored reports whether a file is there, and not one of the project's.
func (x *Index) isIgnored(file string) bool { return !x.files().all[file] && x.realFile(file) != "" }
