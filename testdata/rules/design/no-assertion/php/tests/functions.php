<?php

function weighs(int $grams, object $parcel): void
{
    PHPUnit\Framework\assertSame($grams, $parcel->grams);
}

function parcel(): object
{
    return new Parcel();
}
