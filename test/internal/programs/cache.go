package programs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// finished is written last, so an installation that was interrupted is done again.
const finished = ".installed"

// cacheDir agrees with the Makefile's WEIR_CACHE.
func cacheDir() string {
	if dir := os.Getenv("WEIR_CACHE"); dir != "" {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		dir = os.TempDir()
	}
	return filepath.Join(dir, "weir")
}

func installed(folder string) (dir string, ok bool) {
	dir = filepath.Join(cacheDir(), folder)
	_, err := os.Stat(filepath.Join(dir, finished))
	return dir, err == nil
}

// install returns the folder of w, installing it unless this or another process already has.
func install(ctx context.Context, w way) (string, error) {
	unlock, err := lock(ctx, filepath.Join(cacheDir(), w.folder()+".lock"))
	if err != nil {
		return "", err
	}
	defer unlock()
	dir, ok := installed(w.folder())
	if ok {
		return dir, nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	if err := w.install(ctx, dir); err != nil {
		return "", fmt.Errorf("installing %s: %w", w.folder(), err)
	}
	return dir, os.WriteFile(filepath.Join(dir, finished), nil, 0o600)
}

// lock waits for a lock that other processes see too.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return nil, err
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	for ctx.Err() == nil {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return func() { file.Close() }, err
		}
		time.Sleep(100 * time.Millisecond)
	}
	file.Close()
	return nil, ctx.Err()
}

func say(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}
