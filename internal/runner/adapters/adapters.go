// Package adapters lists the runners.
package adapters

import (
	"context"
	"slices"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/codeception"
	"github.com/testvet/testvet/internal/runner/custom"
	"github.com/testvet/testvet/internal/runner/cypress"
	"github.com/testvet/testvet/internal/runner/dusk"
	"github.com/testvet/testvet/internal/runner/gdunit"
	"github.com/testvet/testvet/internal/runner/gotest"
	"github.com/testvet/testvet/internal/runner/gut"
	"github.com/testvet/testvet/internal/runner/jest"
	"github.com/testvet/testvet/internal/runner/mocha"
	"github.com/testvet/testvet/internal/runner/nodetest"
	"github.com/testvet/testvet/internal/runner/paratest"
	"github.com/testvet/testvet/internal/runner/pest"
	"github.com/testvet/testvet/internal/runner/phpunit"
	"github.com/testvet/testvet/internal/runner/playwright"
	"github.com/testvet/testvet/internal/runner/pytest"
	"github.com/testvet/testvet/internal/runner/vitest"
)

// all has a runner before those that it is built on, whose configs and commands it shares.
func all() []runner.Adapter {
	return []runner.Adapter{
		custom.Adapter{},
		playwright.Adapter{}, cypress.Adapter{}, vitest.Adapter{}, jest.Adapter{},
		mocha.Adapter{},
		nodetest.Adapter{},
		dusk.Adapter{}, codeception.Adapter{}, pest.Adapter{}, paratest.Adapter{}, phpunit.Adapter{},
		gotest.Adapter{},
		pytest.Adapter{},
		gdunit.Adapter{}, gut.Adapter{},
	}
}

// Plan is runner.Plan with every runner.
func Plan(ctx context.Context, request runner.Request) ([]*runner.Job, []finding.Notice, error) {
	return runner.Plan(ctx, all(), request)
}

// Named returns the adapter of a runner that a report tells of. An unknown runner is like a command from the config.
func Named(name runner.Name) runner.Adapter {
	known := all()
	return known[max(0, slices.IndexFunc(known, func(adapter runner.Adapter) bool { return adapter.Name() == name }))]
}
