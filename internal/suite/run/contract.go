package run

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/runner"
)

// contractTier never passes: checking a contract needs the running service and another tool.
func (s *Session) contractTier() *TierResult {
	declaresVersion := regexp.MustCompile(`(?m)(?:^|[{,])\s*["']?(?:openapi|swagger)["']?\s*:\s*["']?\d`)
	for _, file := range s.tree.Named("*.yaml", "*.yml", "*.json") {
		name := strings.ToLower(file)
		if !strings.Contains(name, "api") && !strings.Contains(name, "swagger") && !strings.Contains(name, "spec") && !strings.Contains(name, "contract") {
			continue
		}
		text := s.tree.Text(file) // empty if it is very large
		if declaresVersion.MatchString(text) || text == "" && strings.Contains(name, "openapi.") {
			note := fmt.Sprintf("start the service and run: schemathesis run %s --url BASE_URL", escape.Shell("./"+file))
			return &TierResult{Tier: runner.Contract, Status: Delegated, Note: note}
		}
	}
	return &TierResult{Tier: runner.Contract, Status: Skipped, Note: "no OpenAPI file was found"}
}
