<?php

test('weaves', fn () => expect(weave())->toBeTrue());
test("weaves", fn () => expect(weave(2))->toBeTrue()); // want "line 3"

describe('by hand', function () {
    test('weaves', fn () => expect(weave())->toBeTrue());
});
