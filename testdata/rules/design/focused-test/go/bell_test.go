package bell

import . "github.com/onsi/ginkgo/v2"

var _ = Describe("bell", func() {
	FIt("rings", func() {}) // want "."
	It("stops", func() {})
})
