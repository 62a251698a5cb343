package apis

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

func draw(generator string, upperBound int) *model.API {
	return &model.API{Effects: model.Random, Key: generator, Arg: upperBound}
}

func uniqueDraw(generator, method string) *model.API {
	return &model.API{Effects: lang.MadeUp(method), Key: generator, Arg: model.NoArg}
}

func seeds(generator string) *model.API {
	return refined(func(_ model.Resolver, call *model.Value) *model.API {
		if len(call.Args) == 0 {
			return nil // it picks a seed at random
		}
		return &model.API{Effects: model.Seed, Covers: []string{generator}}
	})
}

func randomRow(symbol model.Symbol) *model.API {
	name := symbol.Name
	switch symbol.Module {
	case "":
		if name == "Math.random" {
			return draw("Math.random", model.NoArg)
		}
	case "crypto":
		if name == "randomInt" {
			return refined(func(_ model.Resolver, call *model.Value) *model.API { return draw("crypto", len(call.Args)-1) })
		}
	case "lodash":
		if name == "random" || name == "sample" || name == "sampleSize" || name == "shuffle" {
			return draw("Math.random", model.NoArg)
		}
	case "seedrandom":
		return seeds("Math.random")
	case faker:
		return fakerRow(name)
	case "chance":
		return chanceRow(name)
	case "@ngneat/falso":
		return kinRow("falso", name, "randNumber", "randFloat", "randBoolean", "rand", "randAmount", "randPastDate", "randFutureDate")
	case "casual":
		return kinRow("casual", name, "integer", "double", "random_element")
	}
	return nil
}

func fakerRow(name string) *model.API {
	parts := strings.Split(name, ".")
	if len(parts) < 2 || strings.Contains(name, "()") {
		return nil
	}
	api := uniqueDraw("faker", lastName(name))
	switch method := strings.Join(parts[1:], "."); {
	case method == "seed":
		return seeds("faker")
	case len(parts) != 3, method == "helpers.slugify":
		return nil
	case parts[1] == "number", parts[1] == "date", parts[2] == "number", parts[2] == "float", parts[2] == "boolean",
		strings.HasPrefix(parts[2], "arrayElement"), parts[2] == "weightedArrayElement", parts[2] == "enumValue", parts[2] == "shuffle",
		parts[2] == "maybe", parts[2] == "amount", parts[2] == "price", parts[2] == "latitude", parts[2] == "longitude":
		api = draw("faker", model.NoArg)
	}
	api.Instead = "`faker.seed(1)` in `beforeEach` or a setup file, or a fixed value"
	return api
}

func chanceRow(name string) *model.API {
	method, unseeded := strings.CutPrefix(name, "unseeded.")
	switch {
	case name == "" || name == "Chance":
		return refined(func(r model.Resolver, call *model.Value) *model.API {
			if len(call.Args) > 0 && !r.Varies(call.Arg(0)) {
				return &model.API{Returns: model.Symbol{Module: "chance", Name: "seeded"}}
			}
			return &model.API{Returns: model.Symbol{Module: "chance", Name: "unseeded"}}
		})
	case !unseeded || strings.Contains(method, "()"):
		return nil
	}
	api := kinRow("chance", method, "integer", "natural", "floating", "bool", "age", "pickone", "pickset", "shuffle", "d6", "d20", "d100", "date", "year")
	api.Instead = "a seed, as in `new Chance(1)`, or a fixed value"
	return api
}

// kinRow covers a library of made-up data, most of which is names and other text.
func kinRow(generator, function string, deciding ...string) *model.API {
	if function == "seed" {
		return seeds(generator)
	}
	for _, name := range deciding {
		if function == name {
			return draw(generator, model.NoArg)
		}
	}
	return uniqueDraw(generator, strings.TrimPrefix(function, "rand"))
}
