<?php

$I = new AcceptanceTester($scenario);
$I->click('Open');
$I->wait(2); // want "fixed 2s"
$I->waitForText('Come in', 5);
