package manifest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Place returns the absolute path of the manifest that a file's or a folder's name stands for, whether or not
// it has been written yet. No name means the current folder. Unlike [Find], it does not look above. It returns an
// error if the folder does not exist.
func Place(name string) (string, error) {
	dir, base := cmp.Or(name, "."), ""
	hasYAMLExtension := slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(name))
	if info, err := os.Stat(dir); err == nil && !info.IsDir() || err != nil && hasYAMLExtension {
		dir, base = filepath.Dir(name), filepath.Base(name)
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if absolute, err = filepath.EvalSymlinks(absolute); err != nil {
		return "", fmt.Errorf("there is no folder %s", dir)
	}
	if found := manifestsIn(absolute); base == "" && len(found) > 0 {
		return found[0], nil
	}
	return filepath.Join(absolute, cmp.Or(base, fileNames[0])), nil
}
