package apis

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

// The generators. Faker draws from the one that mt_srand seeds; nothing seeds the secure one.
const (
	twister = "mt_rand"
	secure  = "random_int"
)

const seedFaker = "a fixed value, or `$faker->seed(1)` before the test"

func addRandom(t lang.Table) {
	const fixed = "a fixed value: this generator cannot be seeded"
	t.Add("", "rand mt_rand", between(twister, ""))
	t.Add("", "array_rand str_shuffle", model.API{Effects: model.Random, Key: twister, Arg: model.NoArg})
	t.Add("", "shuffle", model.API{Effects: model.Random | model.Shuffles, Key: twister})
	t.Add("", "random_int", between(secure, fixed))
	t.Add("", "lcg_value", model.API{Effects: model.Random, Key: secure, Arg: model.NoArg, Instead: fixed})
	t.Refine("", "mt_srand srand", seeds)

	t.Add("Arr", "random shuffle", model.API{Effects: model.Random, Key: secure, Arg: model.NoArg, Instead: fixed})
	t.Add("", "collect().random collect().shuffle", model.API{Effects: model.Random, Key: secure, Arg: model.NoArg, Instead: fixed})
	t.Refine(anyObject, "random", func(_ model.Resolver, call *model.Value) *model.API {
		if !slices.Contains([]string{"all", "get", "pluck", "make"}, call.Receiver().CalleeName()) {
			return nil // it may be no collection
		}
		return &lang.RandomRows
	})
	t.Refine("Str", "random", func(r model.Resolver, call *model.Value) *model.API {
		const short = 3 // longer strings serve as names that nothing else has
		if length, known := r.Number(call.Arg(0)); !known || length > short {
			return nil
		}
		return &model.API{Effects: model.Random | model.Unique, Key: "Str", Arg: model.NoArg, Instead: "a fixed value, or `Str::createRandomStringsUsing()`"}
	})
	t.Add("Str", "createRandomStringsUsing createRandomStringsUsingSequence", model.API{Effects: model.Seed, Covers: []string{"Str"}, Arg: model.NoArg})

	const randomizer = `Random\Randomizer`
	t.Refine(randomizer, "", func(r model.Resolver, call *model.Value) *model.API {
		if engine := call.Arg(0); engine != nil && (!engine.Is(model.Call) || len(engine.Args) > 0) && !r.Varies(engine) {
			return &model.API{Returns: model.Symbol{Module: randomizer, Name: "seeded"}}
		}
		return nil
	})
	t.Add(randomizer, "getInt nextInt getFloat nextFloat shuffleArray shuffleBytes pickArrayKeys", model.API{
		Effects: model.Random, Key: randomizer, Arg: model.NoArg, Instead: "an engine with a seed: `new Randomizer(new Mt19937(1))`",
	})

	t.Add("", `fake pest\faker\fake pest\faker\faker`, model.API{Returns: returns(faker)})
	t.Add(`Faker\Factory`, "create", model.API{Returns: returns(faker)})
	t.Refine(anyObject, "create", madeUpPerson)
	t.Add(faker, "unique optional valid addProvider", model.API{})
	t.Refine(faker, "seed", seeds)
	t.Add(faker, "numberBetween biasedNumberBetween", between(twister, seedFaker))
	t.Add(faker, "boolean randomDigit randomDigitNot randomDigitNotNull randomDigitNotZero randomNumber randomFloat randomElement "+
		"randomElements randomKey randomLetter shuffle shuffleArray dateTime dateTimeBetween dateTimeInInterval dateTimeThisMonth "+
		"dateTimeThisYear date time year month dayOfMonth dayOfWeek unixTime latitude longitude",
		model.API{Effects: model.Random, Key: twister, Arg: model.NoArg, Instead: seedFaker})
}

// madeUpText is the row of any other method of Faker. What unique() hands out does not repeat.
func madeUpText(method string) *model.API {
	return &model.API{Refine: func(_ model.Resolver, call *model.Value) *model.API {
		row := &model.API{Effects: lang.MadeUp(method), Key: twister, Arg: model.NoArg, Instead: seedFaker}
		if call.Receiver().CalleeName() == "unique" {
			row.Effects &^= model.Repeats
		}
		return row
	}}
}

// between is the row of a draw between two bounds. One of six digits or more serves as an id or a code.
func between(generator, instead string) model.API {
	return model.API{Refine: func(r model.Resolver, call *model.Value) *model.API {
		draw := &model.API{Effects: model.Random, Key: generator, Arg: 1, Instead: instead}
		if least, known := r.Number(call.Arg(0)); known && least >= 100_000 {
			draw.Effects |= model.Unique
		}
		return draw
	}}
}

// madeUpPerson recognises a model from a Laravel factory whose first or last name the test uses. Faker
// picks those from short lists, so they turn up by chance in other names and in the page around them.
func madeUpPerson(_ model.Resolver, create *model.Value) *model.API {
	if len(create.Args) > 0 || !create.Parent.Is(model.Assign) || create.Parent.X.Var == nil {
		return nil
	}
	factory := create.Receiver()
	for factory != nil && factory.CalleeName() != "factory" {
		factory = factory.Receiver()
	}
	usesName := slices.ContainsFunc(create.Parent.X.Var.Reads, func(read *model.Value) bool {
		return read.Parent.Is(model.Member) && lang.HasPrefix(strings.ToLower(read.Parent.Name), "$first_name $last_name $firstname $lastname")
	})
	if factory == nil || !usesName {
		return nil
	}
	return &model.API{Effects: model.Random | model.Unique, Key: twister, Arg: model.NoArg, Instead: "a name that the test gives the factory"}
}

func seeds(_ model.Resolver, call *model.Value) *model.API {
	if len(call.Args) == 0 {
		return &model.API{Effects: model.Unseed, Covers: []string{twister}} // it picks a seed at random
	}
	return &model.API{Effects: model.Seed, Covers: []string{twister}}
}
