package bell

import . "github.com/onsi/ginkgo/v2"

var _ = Describe("a chime", Ordered, func() {
	It("rings", Focus, func() { Ring() }) // want "keeps the other tests"
	It("fades", Label("slow"), func() { Fade() })
})
