package garden

import (
	"math/rand"
	"net"
	"net/http"
	"slices"
	"testing"
	"time"

	"example.com/parity/internal/testwait"
)

func TestEveryDriverSees(t *testing.T) {
	time.Sleep(time.Millisecond)          // want flaky/fixed-wait
	testwait.Overnight()                  // want flaky/fixed-wait
	Watering = 3                          // want flaky/leaked-state
	net.Listen("tcp", ":7400")            // want flaky/fixed-port
	http.Get("https://seeds.example.org") // want flaky/external-io
	if Grown(rand.Intn(9)) != 4 {         // want flaky/unseeded-random
		t.Error("not grown")
	}
	if int64(Grown(1)) != time.Now().Unix() { // want flaky/wall-clock
		t.Error("not now")
	}
	var seeds []string
	for name := range Seeds() {
		seeds = append(seeds, name)
	}
	if !slices.Equal(seeds, []string{"bean", "pea"}) { // want flaky/unordered-result
		t.Error(seeds)
	}
}

func TestSoil_is_damp(t *testing.T) { // want design/no-assertion
	time.Sleep(time.Millisecond) // testvet:ignore flaky/fixed-wait the soil must settle
	time.Sleep(time.Millisecond) //nolint:testvet // and settle again
}

// Only types show that an element of a list, or a type of another module, is a map.
func TestOnlyTypesShow(t *testing.T) {
	var plants, orders []string
	for name := range Plant()[0].Plants {
		plants = append(plants, name)
	}
	for name := range Orders() {
		orders = append(orders, name)
	}
	if !slices.Equal(plants, []string{"kale", "leek"}) { // typed flaky/unordered-result
		t.Error(plants)
	}
	if !slices.Equal(orders, []string{"hoe", "rake"}) { // typed flaky/unordered-result
		t.Error(orders)
	}
}
