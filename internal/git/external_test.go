package git_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

func TestFindExternal(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	setUp := exec.Command("sh", "-ec", `
		git() { command git -c user.name=Test -c user.email=test@example.test -c protocol.file.allow=always "$@"; }
		git init main
		git -C main commit --allow-empty -m first
		git -C main worktree add --detach ../linked
		git init super
		git -C super submodule add ../main sub
		git -C super commit -m first
		git -C super worktree add --detach ../super-linked
		git -C super-linked submodule update --init
		git -C super/sub worktree add --detach ../../sub-linked

		mkdir copied to-clone to-submodule to-folder
		cp linked/.git copied
		echo 'gitdir: ../main/.git' >to-clone/.git
		echo 'gitdir: ../super/.git/modules/sub' >to-submodule/.git
		echo 'gitdir: ../copied' >to-folder/.git
		printf '[submodule "a"]\npath = .\n[submodule "b"]\npath = ../super/sub\n`+
		`[submodule "c"]\npath = c\n' >linked/.gitmodules
		mkdir linked/c
		echo 'gitdir: ../../super/.git' >linked/c/.git`)
	setUp.Dir, setUp.Env = dir, append(git.WithoutRedirections(os.Environ()), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	none := map[string]string{}
	sub, superLinked := dir+"/super/.git/modules/sub", dir+"/super/.git/worktrees/super-linked"
	for checkout, want := range map[string]*git.External{
		"linked":     {Common: dir + "/main/.git", Own: dir + "/main/.git/worktrees/linked", Submodules: none},
		"super/sub":  {Common: sub, Own: sub, Submodules: none},
		"sub-linked": {Common: sub, Own: sub + "/worktrees/sub-linked", Submodules: none},
		"super-linked": {
			Common: dir + "/super/.git", Own: superLinked,
			Submodules: map[string]string{"sub": superLinked + "/modules/sub"},
		},
		"main": nil, ".": nil, "copied": nil, "to-clone": nil, "to-submodule": nil, "to-folder": nil,
	} {
		if diff := cmp.Diff(want, git.FindExternal(t.Context(), filepath.Join(dir, checkout))); diff != "" {
			t.Errorf("%s:\n%s", checkout, diff)
		}
	}
}
