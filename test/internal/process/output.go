package process

import (
	"bytes"
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// Output runs a short-lived command and returns its standard output.
// If it fails, the error holds its standard error.
func Output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if err == nil {
		return stdout.String(), nil
	}
	if said := strings.TrimSpace(cmp.Or(stderr.String(), stdout.String())); said != "" {
		err = fmt.Errorf("%w: %s", err, said)
	}
	return stdout.String(), fmt.Errorf("%s: %w", filepath.Base(cmd.Path), err)
}
