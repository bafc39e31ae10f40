//go:build !linux

package process

import "syscall"

// Only Linux can tie a child's life to its parent's. Elsewhere the child stays in the parent's
// process group, where the terminal's Ctrl-C reaches it.
func childAttributes() *syscall.SysProcAttr { return nil }
