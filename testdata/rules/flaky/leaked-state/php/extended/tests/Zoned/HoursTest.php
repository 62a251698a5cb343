<?php

it('is tidied by the extension, the settings and its test case', function () {
    Carbon\Carbon::setTestNow('2031-01-01');
    $_GET['page'] = 2;
    date_default_timezone_set('Europe/Zurich');
    expect(hours())->toBe(8);
});
