<?php

it('sums the lines', function () {
    expect(cart()->lines())->toMatchSnapshot();
});

describe('tax', function () {
    test('is added', function (string $land) {
        expect(cart($land)->tax())->toMatchSnapshot();
    })->with(['fr']);
});
