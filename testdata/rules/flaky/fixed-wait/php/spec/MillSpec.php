<?php

use PhpSpec\ObjectBehavior;

class MillSpec extends ObjectBehavior
{
    function let()
    {
        sleep(2); // want "2s"
    }

    function it_fills_a_sack()
    {
        $this->start();
        sleep(1); // want "1s"
        $this->sacks()->shouldBe(1);
    }

    function testIsNoExample()
    {
        sleep(1);
    }
}
