package apis

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

const (
	mathRand = "math/rand" // and its v2
	gofakeit = "github.com/brianvoe/gofakeit"
	faker    = "github.com/go-faker/faker" // and the libraries like it

	// unseeded stands for the type of a generator whose seed differs from run to run.
	unseeded = "Unseeded"
	seeded   = "Seeded"
)

// GlobalSeed is the symbol that does nothing from Go 1.24 on.
var GlobalSeed = model.Symbol{Module: mathRand, Name: "Seed"}

func (t table) addRandom() {
	draws := func(prefix, key string) {
		add := func(names string, effects model.Effect, operand int) {
			for name := range strings.FieldsSeq(names) {
				t.Add(mathRand, prefix+name, model.API{Effects: model.Random | effects, Arg: operand, Key: key})
			}
		}
		add("Intn Int31n Int63n IntN Int32N Int64N UintN Uint32N Uint64N N Perm", 0, 0)
		add("Float32 Float64 NormFloat64 ExpFloat64 Int Int31 Int32 Int63 Int64 Uint Uint32 Uint64", 0, model.NoArg)
		add("Read", model.Unique|model.Shuffles, 0)
		t.Add(mathRand, prefix+"Shuffle", model.API{Refine: func(_ model.Resolver, call *model.Value) *model.API {
			// The list is named only in rand.Shuffle(len(list), swap).
			if size := call.Arg(0); size.CalleeName() == "len" {
				return &model.API{Effects: model.Random | model.Shuffles, Operand: size.Arg(0), Key: key, Role: model.Repeated}
			}
			return nil
		}})
	}
	draws("", mathRand)
	draws(unseeded+".", "own generator")
	t.Add(mathRand, "Seed", model.API{Effects: model.Seed, Covers: []string{mathRand}})
	t.Add(mathRand, unseeded+".Seed", model.API{Effects: model.Seed, Covers: []string{"own generator"}})
	t.Add(mathRand, "New", generator(mathRand, seedVaries))
	t.Add(mathRand, "NewSource NewPCG NewChaCha8", model.API{Effects: model.Pure})

	t.Add(lo, "Sample Samples Shuffle", model.API{Effects: model.Random, Arg: model.NoArg, Key: mathRand})
	t.Add("crypto/rand", "Read", model.API{Effects: model.Random | model.Unique | model.Shuffles, Key: "crypto"})
	t.Refine("crypto/rand", "Int", func(r model.Resolver, call *model.Value) *model.API {
		if bound := call.Arg(1); bound.CalleeName() == "NewInt" && r.Origin(call.Arg(0)).Symbol.Name == "Reader" {
			return &model.API{Effects: model.Random, Operand: bound.Arg(0), Key: "crypto"}
		}
		return nil
	})
	t.Add("crypto/rand", "Text", model.API{Effects: model.Random | model.Unique, Arg: model.NoArg, Key: "crypto"})
	t.Add("github.com/google/uuid", "New NewString NewRandom", model.API{Effects: model.Random | model.Unique, Arg: model.NoArg, Key: "crypto"})

	// For gofakeit, no seed or a seed of 0 means a random one.
	zeroOrVaries := func(r model.Resolver, call *model.Value) bool {
		seed, known := r.Number(call.Arg(0))
		return len(call.Args) == 0 || known && seed == 0 || seedVaries(r, call)
	}
	t.Add(gofakeit, "New", generator(gofakeit, zeroOrVaries))
	t.Add(gofakeit, "Seed", model.API{Refine: func(r model.Resolver, call *model.Value) *model.API {
		if zeroOrVaries(r, call) {
			return nil
		}
		return &model.API{Effects: model.Seed, Covers: []string{gofakeit}}
	}})
	t.Add(faker, "New", generator(faker, func(_ model.Resolver, call *model.Value) bool { return len(call.Args) == 0 }))
	t.Add(faker, "Seed SetRandomSource CustomRand", model.API{Effects: model.Seed, Covers: []string{faker}})
}

// generator is the row of a constructor whose result's type says whether its draws can be repeated.
func generator(module string, varies func(model.Resolver, *model.Value) bool) model.API {
	return model.API{Refine: func(r model.Resolver, call *model.Value) *model.API {
		row := &model.API{Arg: model.NoArg, Returns: model.Symbol{Module: module, Name: seeded}}
		if varies(r, call) {
			row.Returns.Name = unseeded
		}
		return row
	}}
}

// seedVaries spares a seed that the test logs, which is how a randomised test is meant to be repeated.
func seedVaries(r model.Resolver, call *model.Value) bool {
	for part := range flow.Sources(call.Arg(0)) {
		if part.Is(model.Ref) {
			for _, read := range part.Var.Reads {
				if r.API(read.PassedTo()).Has(model.Log | model.Fail) {
					return false
				}
			}
		}
	}
	return r.Varies(call.Arg(0))
}

// fakerRow takes any other function of a library of made-up data for a draw.
func fakerRow(symbol model.Symbol) *model.API {
	name, key := symbol.Name, symbol.Module
	if method, ok := strings.CutPrefix(name, unseeded+"."); ok {
		name, key = method[strings.LastIndexByte(method, '.')+1:], "own generator"
		if symbol.Module == faker && name == method {
			return nil // it picks a group of methods, as in fake.Person().Name()
		}
	}
	if strings.ContainsAny(name, ".=") || strings.HasPrefix(name, "New") || strings.HasPrefix(name, "Set") || strings.HasPrefix(name, "Add") {
		return nil
	}
	row := &model.API{Effects: model.Random, Arg: model.NoArg, Key: key}
	switch {
	case name == "Struct" || name == "FakeData" || name == "Slice" || strings.HasPrefix(name, "Shuffle"):
		row.Effects, row.Arg = model.Random|model.Shuffles, 0
	case !lang.HasPrefix(name, "Number Int Uint Float Bool Price Digit Rand Weighted Date Past Future Year Month Day Week Hour Minute Second Lat Long Dice Flip"):
		row.Effects = lang.MadeUp(name) // names and other text
	}
	return row
}
