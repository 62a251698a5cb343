<?php

it('is a sample for the runner', function () {
    $value = sample();
    expect($value)->toBe($value); // want "note: "
});

it('sees a closure at work', function () {
    sample(function () use (&$called) {
        $called = true;
    });
    expect($called)->toBeTrue();
});
