<?php

it('forgets its seed', function () {
    mt_srand(3);
    expect(Spinner::wins(mt_rand(1, 8)))->toBeTrue();
    mt_srand();
    expect(Spinner::wins(mt_rand(1, 8)))->toBeTrue(); // want "not seeded"
});
