<?php

use function Amp\delay;

it('runs what is due', function () {
    $mill = Mill::startLater();
    delay(0.1); // want "note: .*100ms"
    expect($mill->turns())->toBe(1);
});
