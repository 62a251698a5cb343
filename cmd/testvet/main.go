// Command testvet finds the tests that will flake, mislead or rot.
package main

import (
	"os"

	"github.com/testvet/testvet/internal/cli"
)

func main() { os.Exit(cli.Main()) }
