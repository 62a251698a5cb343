<?php

class Test_Porch extends WP_UnitTestCase
{
    public function tear_down()
    {
        unset($_SERVER['HTTP_HOST']);
        parent::tear_down();
    }

    public function test_greets_a_visitor()
    {
        $_GET['visitor'] = 'Ada';
        $GLOBALS['post'] = porch_post();
        $GLOBALS['porch_light'] = 'on'; // want "note: "
        $_SERVER['HTTP_HOST'] = 'porch.test';
        $_SERVER['HTTPS'] = 'on'; // want "warning: "
        $this->assertSame('Hi Ada', porch_greeting());
    }
}
