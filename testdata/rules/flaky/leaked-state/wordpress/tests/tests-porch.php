<?php

class Tests_Porch extends Porch_Test_Case
{
    public function test_takes_a_letter()
    {
        $_POST['letter'] = 'Dear Ada';
        $_COOKIE['postman'] = 'Bo'; // want "note: "
        $this->assertSame(1, porch_letters());
    }
}
