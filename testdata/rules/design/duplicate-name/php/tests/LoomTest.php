<?php

test('weaves', fn () => expect(weave())->toBeTrue());
test("weaves", fn () => expect(weave(2))->toBeTrue()); // want "line 3"

describe('by hand', function () {
    test('weaves', fn () => expect(weave())->toBeTrue());
});

it('weaves', fn () => expect(weave(3))->toBeTrue()); // Pest calls this one "it weaves"
it('weaves', fn ($rows) => expect(weave($rows))->toBeTrue())->with([4, 5]); // want "line 10"
