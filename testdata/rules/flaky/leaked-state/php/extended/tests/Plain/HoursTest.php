<?php

it('has no such test case', function () {
    date_default_timezone_set('Europe/Zurich'); // want "afterEach"
    expect(hours())->toBe(8);
});
