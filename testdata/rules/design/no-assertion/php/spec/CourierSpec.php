<?php

class CourierSpec extends PhpSpec\ObjectBehavior
{
    function it_asks_the_depot(Depot $depot)
    {
        $depot->parcelFor('Ada')->willReturn(null);
        $this('Ada');
    }

    function it_is_paid() // want "checks nothing"
    {
    }
}
