package apis

import (
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/model"
)

// The generators. Faker draws from the one that mt_srand seeds; nothing seeds the secure one.
const (
	twister = "mt_rand"
	secure  = "random_int"
)

const seedFaker = "a fixed value, or `$faker->seed(1)` before the test"

func addRandom(t lang.Table) {
	const fixed = "a fixed value: this generator cannot be seeded"
	t.Add("", "rand mt_rand", model.API{Effects: model.Random, Key: twister, Arg: 1})
	t.Add("", "array_rand str_shuffle", model.API{Effects: model.Random, Key: twister, Arg: model.NoArg})
	t.Add("", "shuffle", model.API{Effects: model.Random | model.Shuffles, Key: twister})
	t.Add("", "random_int", model.API{Effects: model.Random, Key: secure, Arg: 1, Instead: fixed})
	t.Add("", "lcg_value", model.API{Effects: model.Random, Key: secure, Arg: model.NoArg, Instead: fixed})
	t.Add("", "random_bytes uniqid openssl_random_pseudo_bytes", model.API{Effects: model.Random | model.Unique, Key: secure, Arg: model.NoArg, Instead: fixed})
	t.Refine("", "mt_srand srand", seeds)

	t.Add("Arr", "random shuffle", model.API{Effects: model.Random, Key: secure, Arg: model.NoArg, Instead: fixed})
	t.Add("", "collect().random collect().shuffle", model.API{Effects: model.Random, Key: secure, Arg: model.NoArg, Instead: fixed})
	t.Add("Str", "random password", model.API{
		Effects: model.Random | model.Unique, Key: "Str", Arg: model.NoArg, Instead: "a fixed value, or `Str::createRandomStringsUsing()`",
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
	t.Add(faker, "unique optional valid addProvider", model.API{})
	t.Refine(faker, "seed", seeds)
	t.Add(faker, "numberBetween biasedNumberBetween", model.API{Effects: model.Random, Key: twister, Arg: 1, Instead: seedFaker})
	t.Add(faker, "boolean randomDigit randomDigitNot randomDigitNotNull randomDigitNotZero randomNumber randomFloat randomElement "+
		"randomElements randomKey randomLetter shuffle shuffleArray dateTime dateTimeBetween dateTimeInInterval dateTimeThisMonth "+
		"dateTimeThisYear date time year month dayOfMonth dayOfWeek unixTime latitude longitude",
		model.API{Effects: model.Random, Key: twister, Arg: model.NoArg, Instead: seedFaker})
}

func seeds(_ model.Resolver, call *model.Value) *model.API {
	if len(call.Args) == 0 {
		return nil // it picks a seed at random
	}
	return &model.API{Effects: model.Seed, Covers: []string{twister}}
}
