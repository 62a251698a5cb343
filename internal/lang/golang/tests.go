package golang

import (
	"github.com/testvet/testvet/internal/lang/golang/apis"
	"github.com/testvet/testvet/internal/link"
	"github.com/testvet/testvet/internal/model"
)

// settleTests takes back the roles that syntax alone gave to the methods of types that are no suites.
func settleTests(file *model.File) {
	var resolver model.Resolver
	for _, method := range file.Blocks {
		if method.Role != model.Test || len(method.Params) > 0 {
			continue
		}
		if resolver == nil {
			resolver = link.NewResolver(file)
		}
		if suite := method.Parent; !apis.IsSuite(resolver.Origin(model.Select(suite.Bases[0], "T")).Symbol) {
			method.Role, suite.Role = model.NoRole, model.NoRole
		}
	}
}
