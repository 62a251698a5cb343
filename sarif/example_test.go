package sarif_test

import (
	"fmt"
	"strings"

	"github.com/testvet/testvet/sarif"
)

func ExampleWrite() {
	found := sarif.Finding{Rule: "house/no-live-database", Level: sarif.Warning, Message: "The test opens the live database"}
	found.Location.File = "orders/orders_test.go"
	found.Location.Start.Line = 12

	var log strings.Builder
	err := sarif.Write(&log, sarif.Options{Version: "1.0.0"}, sarif.Report{Findings: []sarif.Finding{found}})
	fmt.Println(strings.Contains(log.String(), `"uri": "orders/orders_test.go"`), err)
	// Output: true <nil>
}
