package process

import (
	"errors"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// group is a job object, which Windows ends when its last handle closes, and so when testvet dies.
type group struct {
	job    windows.Handle
	leader uint32
}

func startGroup(program *exec.Cmd) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	started := &group{job: job}
	if err := started.adopt(program); err != nil {
		started.release()
		return nil, err
	}
	return started, nil
}

func (g *group) adopt(program *exec.Cmd) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	// It joins the job before it runs, or the children that it starts at once would stay outside.
	program.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED}
	if err := program.Start(); err != nil {
		return err
	}
	g.leader = uint32(program.Process.Pid)
	var joinErr error
	err := program.Process.WithHandle(func(handle uintptr) { joinErr = g.join(handle) })
	if err = errors.Join(err, joinErr); err != nil {
		_, _ = program.Process.Kill(), program.Wait()
	}
	return err
}

// join adds a suspended process to the job, and lets it run. Go keeps no handle of its thread to resume.
func (g *group) join(process uintptr) error {
	if err := windows.AssignProcessToJobObject(g.job, windows.Handle(process)); err != nil {
		return err
	}
	if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(process); uint32(status) != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

func (g *group) interrupt() { _ = windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, g.leader) }
func (g *group) kill()      { _ = windows.TerminateJobObject(g.job, 1) }
func (g *group) release()   { _ = windows.CloseHandle(g.job) }
