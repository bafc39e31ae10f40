package process

import "syscall"

// A group of its own keeps the terminal's Ctrl-C from the child, so the parent stops things in order.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
