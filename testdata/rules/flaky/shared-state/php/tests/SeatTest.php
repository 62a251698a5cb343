<?php

$booked = null;

it('books', function () use (&$booked) {
    $booked = Seat::book(); // want "changes `\$booked`"
    $this->seat = Seat::book();
    $row = 1;
});

it('cancels', function () use (&$booked) {
    expect($booked->cancel($this->seat, $row))->toBeTrue();
});
