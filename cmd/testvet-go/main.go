// Command testvet-go runs testvet's Go rules with full type information, and builds without cgo.
//
//	go vet -vettool="$(command -v testvet-go)" ./...
//	testvet-go ./...
package main

import (
	"golang.org/x/tools/go/analysis/singlechecker"

	"github.com/testvet/testvet/analyzers"
)

func main() { singlechecker.Main(analyzers.Analyzer) }
