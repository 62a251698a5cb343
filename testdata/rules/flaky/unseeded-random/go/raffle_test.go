package raffle

import (
	crand "crypto/rand"
	"fmt"
	"math/rand"
	v2 "math/rand/v2"
	"testing"
	"time"

	"github.com/brianvoe/gofakeit/v7"
	"github.com/go-faker/faker/v4"
	"github.com/stretchr/testify/assert"
)

var (
	fixed  = rand.New(rand.NewSource(3))
	ticker = rand.New(rand.NewSource(time.Now().Unix()))
)

func TestGlobalSeedDoesNothing(t *testing.T) {
	rand.Seed(3)
	assert.Equal(t, 2, Prize(rand.Intn(9))) // want "warning: `rand.Intn` is not seeded.*rand.NewSource"
	assert.Equal(t, 2, Prize(v2.N(9)))      // want "v2.N"
}

func TestGenerators(t *testing.T) {
	assert.Equal(t, 2, Prize(fixed.Intn(9)))
	assert.Equal(t, 2, Prize(ticker.Intn(9))) // want "ticker.Intn"
}

func TestLoggedSeed(t *testing.T) {
	seed := time.Now().UnixNano()
	t.Logf("seed %d", seed)
	assert.Equal(t, 2, Prize(rand.New(rand.NewSource(seed)).Intn(9)))
}

func TestUniqueNames(t *testing.T) {
	assert.Equal(t, 0, Entries(fmt.Sprint("draw-", rand.Int())))
	assert.Equal(t, 0, Entries(crand.Text()))
	assert.Equal(t, 0, Entries(gofakeit.UUID()))
}

func TestFakers(t *testing.T) {
	assert.Equal(t, 2, Prize(gofakeit.Number(1, 9)))        // want "gofakeit.Number"
	assert.Equal(t, 2, Prize(gofakeit.New(0).Number(1, 9))) // want "not seeded"
	assert.Equal(t, 2, Prize(gofakeit.New(4).Number(1, 9)))
	assert.Equal(t, 2, Entries(faker.Word()))
	assert.NotContains(t, Poster(), faker.Word()) // want "faker.Word"
}

func TestSeededFaker(t *testing.T) {
	gofakeit.Seed(4)
	assert.Equal(t, 2, Prize(gofakeit.Number(1, 9)))
}

type hall struct{ booths []*Booth }

func (h *hall) anyBooth() *Booth { return h.booths[rand.Intn(len(h.booths))] }

func TestAnyBooth(t *testing.T) {
	h := &hall{booths: Booths()}
	assert.Equal(t, 0, h.anyBooth().Sold())
}
