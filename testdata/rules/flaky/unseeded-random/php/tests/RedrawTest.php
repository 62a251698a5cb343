<?php

it('refuses any other number', function () {
    do {
        $guess = rand(1, 100); // want "note: "
    } while ($guess == 42);
    expect(Safe::opensWith($guess))->toBe(false);
});
