//go:build unix

package process

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// guardScript leads the group. Its input ends only when testvet dies, and then it ends the group:
// first politely, because runners such as Playwright must close what they started in other groups.
const guardScript = `trap '' INT TERM HUP
read -r pid; read -r _
kill -s INT 0
tries=0
while [ $tries -lt 20 ] && kill -0 "$pid"; do sleep 0.1; tries=$((tries + 1)); done
kill -s KILL 0`

// group is a process group. Its id cannot be reused while the guard is not reaped,
// so a signal never reaches a stranger.
type group struct{ guard *exec.Cmd }

func startGroup(program *exec.Cmd) (*group, error) {
	guard := exec.Command("/bin/sh", "-c", guardScript)
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := guard.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, fmt.Errorf("its guard needs /bin/sh: %w", cause(err))
	}
	started := &group{guard}
	program.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := program.Start(); err != nil {
		started.kill()
		started.release()
		return nil, err
	}
	_, _ = io.WriteString(lifeline, fmt.Sprintln(program.Process.Pid)) // without it the guard only waits less
	return started, nil
}

func (g *group) interrupt() { _ = syscall.Kill(-g.guard.Process.Pid, syscall.SIGINT) }
func (g *group) kill()      { _ = syscall.Kill(-g.guard.Process.Pid, syscall.SIGKILL) }
func (g *group) release()   { _ = g.guard.Wait() }
