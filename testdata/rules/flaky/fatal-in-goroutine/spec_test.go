package mill

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = It("grinds", func() {
	go func() {
		Expect(Grind()).To(Succeed()) // want "warning: .*nothing recovers.*GinkgoRecover"
	}()
	go func() {
		defer GinkgoRecover()
		Expect(Grind()).To(Succeed())
	}()
})
