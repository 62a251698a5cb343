//go:build wine

package main

import _ "unsafe" // for go:linkname, which also needs -ldflags=-checklinkname=0

// Wine 8 lacks the call with which os.RemoveAll deletes, and does not say so as older Windows does.
//
//go:linkname deleteAsOlderWindows internal/syscall/windows.TestDeleteatFallback
var deleteAsOlderWindows bool

func init() { deleteAsOlderWindows = true }
