<?php

it('asks its subject', function () {
    expect(Sum::of(1, 2))->has('one')->toBeTrue()->term(2)->toBe(2);
});

it('turns to another subject', function () {
    expect(Sum::of(1, 2))->toBeObject()->and(3)->toBe(3); // want "with itself"
});
