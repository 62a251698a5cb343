<?php

it('barks at night', function () {
    putenv('SHIFT=night');
    putenv('YARD=back'); // want "never put back"
    expect(Dog::barks())->toBeTrue();
})->after(fn () => putenv('SHIFT'));

it('ignores notices', function () {
    error_reporting(E_ERROR);
    expect(Dog::barks())->toBeFalse();
    error_reporting(E_ALL);
    expect(Dog::sleeps())->toBeTrue();
});
