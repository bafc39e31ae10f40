package programs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/weir-autoscaler/weir/test/internal/process"
)

// conda is a package of conda-forge.
type conda string

func (c conda) folder() string { return "conda-" + fileName(string(c)) }

func (c conda) install(ctx context.Context, dir string) error {
	for _, client := range []string{"micromamba", "mamba", "conda"} {
		if _, err := exec.LookPath(client); err == nil {
			say("Installing %s from conda-forge into %s", c, dir)
			return run(ctx, "", client, "create", "--yes", "--quiet", "--prefix", dir,
				"--override-channels", "--channel", "conda-forge", string(c))
		}
	}
	return fmt.Errorf("micromamba, mamba or conda: %w", exec.ErrNotFound)
}

// pypi is a Python package, installed in a virtual environment of its own.
type pypi string

func (p pypi) folder() string { return "pypi-" + fileName(string(p)) }

func (p pypi) install(ctx context.Context, dir string) error {
	if err := run(ctx, "", "python3", "-m", "venv", dir); err != nil {
		return err
	}
	say("Installing %s from PyPI into %s", p, dir)
	return run(ctx, "", filepath.Join(dir, "bin", "pip"), "install", "--quiet", string(p))
}

// debian is a package of the system's apt sources, unpacked but not installed. Releases name some
// packages differently, so it is a list of names, of which the first that exists is taken.
type debian []string

func (d debian) folder() string { return "apt-" + d[0] }

func (d debian) install(ctx context.Context, dir string) error {
	if _, err := exec.LookPath("apt-get"); err != nil {
		return err
	}
	say("Unpacking the system package %s into %s", d[0], dir)
	// Package lists of its own need no root, and leave the system's alone.
	lists := filepath.Join(dir, "lists")
	if err := os.MkdirAll(filepath.Join(lists, "partial"), 0o750); err != nil {
		return err
	}
	defer os.RemoveAll(lists)
	apt := func(args ...string) error {
		return run(ctx, lists, "apt-get", append(args, "-qq", "-o", "Dir::State::Lists="+lists, "-o", "Dir::Cache="+lists)...)
	}
	err := apt("update")
	for _, name := range d {
		if err = errors.Join(err, apt("download", name)); len(archives(lists)) > 0 {
			return unpack(ctx, archives(lists)[0], dir)
		}
	}
	return err
}

func archives(dir string) []string {
	found, _ := filepath.Glob(filepath.Join(dir, "*.deb")) // The pattern is well formed.
	return found
}

func unpack(ctx context.Context, archive, dir string) error {
	if err := run(ctx, dir, "dpkg-deb", "--extract", archive, dir); err != nil {
		return err
	}
	return os.Symlink("usr/bin", filepath.Join(dir, "bin"))
}

func run(ctx context.Context, dir, name string, args ...string) error {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = dir
	_, err := process.Output(cmd)
	return err
}
