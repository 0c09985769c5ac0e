unsigned restarts : 1 = 0;
unsigned tries0 : 2 = 0;
unsigned done0 : 1 = 0;
unsigned captures0 : 2 = 0;
unsigned owner0_0 : 2 = 0;
unsigned grants0_0 : 3 = 0;
unsigned pay0_0 : 1 = 1;
unsigned receipt0_0 : 2 = 0;
unsigned paid0_0 : 1 = 0;
unsigned capture0_0 : 1 = 0;
unsigned captured0_0 : 1 = 0;
unsigned claim0_1_0 : 1 = 0;
unsigned grant0_1_0 : 1 = 0;
unsigned replicate0_1_0 : 1 = 0;
unsigned claim0_2_0 : 1 = 0;
unsigned grant0_2_0 : 1 = 0;
unsigned replicate0_2_0 : 1 = 0;
unsigned owner0_1 : 2 = 0;
unsigned grants0_1 : 3 = 0;
unsigned pay0_1 : 1 = 0;
unsigned receipt0_1 : 2 = 0;
unsigned paid0_1 : 1 = 0;
unsigned capture0_1 : 1 = 0;
unsigned captured0_1 : 1 = 0;
unsigned claim0_0_1 : 1 = 0;
unsigned grant0_0_1 : 1 = 0;
unsigned replicate0_0_1 : 1 = 0;
unsigned claim0_2_1 : 1 = 0;
unsigned grant0_2_1 : 1 = 0;
unsigned replicate0_2_1 : 1 = 0;
unsigned owner0_2 : 2 = 0;
unsigned grants0_2 : 3 = 0;
unsigned pay0_2 : 1 = 0;
unsigned receipt0_2 : 2 = 0;
unsigned paid0_2 : 1 = 0;
unsigned capture0_2 : 1 = 0;
unsigned captured0_2 : 1 = 0;
unsigned claim0_0_2 : 1 = 0;
unsigned grant0_0_2 : 1 = 0;
unsigned replicate0_0_2 : 1 = 0;
unsigned claim0_1_2 : 1 = 0;
unsigned grant0_1_2 : 1 = 0;
unsigned replicate0_1_2 : 1 = 0;
unsigned tries1 : 2 = 0;
unsigned done1 : 1 = 0;
unsigned captures1 : 2 = 0;
unsigned owner1_0 : 2 = 0;
unsigned grants1_0 : 3 = 0;
unsigned pay1_0 : 1 = 0;
unsigned receipt1_0 : 2 = 0;
unsigned paid1_0 : 1 = 0;
unsigned capture1_0 : 1 = 0;
unsigned captured1_0 : 1 = 0;
unsigned claim1_1_0 : 1 = 0;
unsigned grant1_1_0 : 1 = 0;
unsigned replicate1_1_0 : 1 = 0;
unsigned claim1_2_0 : 1 = 0;
unsigned grant1_2_0 : 1 = 0;
unsigned replicate1_2_0 : 1 = 0;
unsigned owner1_1 : 2 = 0;
unsigned grants1_1 : 3 = 0;
unsigned pay1_1 : 1 = 1;
unsigned receipt1_1 : 2 = 0;
unsigned paid1_1 : 1 = 0;
unsigned capture1_1 : 1 = 0;
unsigned captured1_1 : 1 = 0;
unsigned claim1_0_1 : 1 = 0;
unsigned grant1_0_1 : 1 = 0;
unsigned replicate1_0_1 : 1 = 0;
unsigned claim1_2_1 : 1 = 0;
unsigned grant1_2_1 : 1 = 0;
unsigned replicate1_2_1 : 1 = 0;
unsigned owner1_2 : 2 = 0;
unsigned grants1_2 : 3 = 0;
unsigned pay1_2 : 1 = 0;
unsigned receipt1_2 : 2 = 0;
unsigned paid1_2 : 1 = 0;
unsigned capture1_2 : 1 = 0;
unsigned captured1_2 : 1 = 0;
unsigned claim1_0_2 : 1 = 0;
unsigned grant1_0_2 : 1 = 0;
unsigned replicate1_0_2 : 1 = 0;
unsigned claim1_1_2 : 1 = 0;
unsigned grant1_1_2 : 1 = 0;
unsigned replicate1_1_2 : 1 = 0;
active proctype world() {
end: do
  :: d_step { restarts < 1 -> restarts++; grants0_0 = 0; grants1_0 = 0 }
  :: d_step { restarts < 1 -> restarts++; grants0_1 = 0; grants1_1 = 0 }
  :: d_step { restarts < 1 -> restarts++; grants0_2 = 0; grants1_2 = 0 }
  :: d_step { !done0 && tries0 == 0 -> tries0++; pay0_1++ }
  :: d_step { !done0 && tries0 == 1 -> tries0++; pay0_2++ }
  :: d_step { pay0_0 -> pay0_0--; if :: paid0_0 -> receipt0_0++ :: else -> if :: owner0_0 == 0 -> owner0_0 = 1; grants0_0 = 1; claim0_0_1 = 1; claim0_0_2 = 1 :: else -> skip fi fi }
  :: d_step { receipt0_0 -> receipt0_0--; done0 = 1 }
  :: d_step { capture0_0 -> capture0_0 = 0; captures0++; captured0_0 = 1 }
  :: d_step { captured0_0 -> captured0_0 = 0; paid0_0 = 1; receipt0_0++; replicate0_0_1 = 1; replicate0_0_2 = 1 }
  :: d_step { claim0_1_0 -> claim0_1_0 = 0; if :: owner0_0 == 0 -> owner0_0 = 2; grant0_0_1 = 1 :: else -> skip fi }
  :: d_step { grant0_1_0 -> grant0_1_0 = 0; if :: grants0_0 != 0 -> grants0_0 = grants0_0 | 2; if :: (((grants0_0 >> 0) & 1) + ((grants0_0 >> 1) & 1) + ((grants0_0 >> 2) & 1)) > 1 -> grants0_0 = 0; capture0_0 = 1 :: else -> skip fi :: else -> skip fi }
  :: d_step { replicate0_1_0 -> replicate0_1_0 = 0; paid0_0 = 1 }
  :: d_step { claim0_2_0 -> claim0_2_0 = 0; if :: owner0_0 == 0 -> owner0_0 = 3; grant0_0_2 = 1 :: else -> skip fi }
  :: d_step { grant0_2_0 -> grant0_2_0 = 0; if :: grants0_0 != 0 -> grants0_0 = grants0_0 | 4; if :: (((grants0_0 >> 0) & 1) + ((grants0_0 >> 1) & 1) + ((grants0_0 >> 2) & 1)) > 1 -> grants0_0 = 0; capture0_0 = 1 :: else -> skip fi :: else -> skip fi }
  :: d_step { replicate0_2_0 -> replicate0_2_0 = 0; paid0_0 = 1 }
  :: d_step { pay0_1 -> pay0_1--; if :: paid0_1 -> receipt0_1++ :: else -> if :: owner0_1 == 0 -> owner0_1 = 2; grants0_1 = 2; claim0_1_0 = 1; claim0_1_2 = 1 :: else -> skip fi fi }
  :: d_step { receipt0_1 -> receipt0_1--; done0 = 1 }
  :: d_step { capture0_1 -> capture0_1 = 0; captures0++; captured0_1 = 1 }
  :: d_step { captured0_1 -> captured0_1 = 0; paid0_1 = 1; receipt0_1++; replicate0_1_0 = 1; replicate0_1_2 = 1 }
  :: d_step { claim0_0_1 -> claim0_0_1 = 0; if :: owner0_1 == 0 -> owner0_1 = 1; grant0_1_0 = 1 :: else -> skip fi }
  :: d_step { grant0_0_1 -> grant0_0_1 = 0; if :: grants0_1 != 0 -> grants0_1 = grants0_1 | 1; if :: (((grants0_1 >> 0) & 1) + ((grants0_1 >> 1) & 1) + ((grants0_1 >> 2) & 1)) > 1 -> grants0_1 = 0; capture0_1 = 1 :: else -> skip fi :: else -> skip fi }
  :: d_step { replicate0_0_1 -> replicate0_0_1 = 0; paid0_1 = 1 }
  :: d_step { claim0_2_1 -> claim0_2_1 = 0; if :: owner0_1 == 0 -> owner0_1 = 3; grant0_1_2 = 1 :: else -> skip fi }
  :: d_step { grant0_2_1 -> grant0_2_1 = 0; if :: grants0_1 != 0 -> grants0_1 = grants0_1 | 4; if :: (((grants0_1 >> 0) & 1) + ((grants0_1 >> 1) & 1) + ((grants0_1 >> 2) & 1)) > 1 -> grants0_1 = 0; capture0_1 = 1 :: else -> skip fi :: else -> skip fi }
  :: d_step { replicate0_2_1 -> replicate0_2_1 = 0; paid0_1 = 1 }
  :: d_step { pay0_2 -> pay0_2--; if :: paid0_2 -> receipt0_2++ :: else -> if :: owner0_2 == 0 -> owner0_2 = 3; grants0_2 = 4; claim0_2_0 = 1; claim0_2_1 = 1 :: else -> skip fi fi }
  :: d_step { receipt0_2 -> receipt0_2--; done0 = 1 }
  :: d_step { capture0_2 -> capture0_2 = 0; captures0++; captured0_2 = 1 }
  :: d_step { captured0_2 -> captured0_2 = 0; paid0_2 = 1; receipt0_2++; replicate0_2_0 = 1; replicate0_2_1 = 1 }
  :: d_step { claim0_0_2 -> claim0_0_2 = 0; if :: owner0_2 == 0 -> owner0_2 = 1; grant0_2_0 = 1 :: else -> skip fi }
  :: d_step { grant0_0_2 -> grant0_0_2 = 0; if :: grants0_2 != 0 -> grants0_2 = grants0_2 | 1; if :: (((grants0_2 >> 0) & 1) + ((grants0_2 >> 1) & 1) + ((grants0_2 >> 2) & 1)) > 1 -> grants0_2 = 0; capture0_2 = 1 :: else -> skip fi :: else -> skip fi }
  :: d_step { replicate0_0_2 -> replicate0_0_2 = 0; paid0_2 = 1 }
  :: d_step { claim0_1_2 -> claim0_1_2 = 0; if :: owner0_2 == 0 -> owner0_2 = 2; grant0_2_1 = 1 :: else -> skip fi }
  :: d_step { grant0_1_2 -> grant0_1_2 = 0; if :: grants0_2 != 0 -> grants0_2 = grants0_2 | 2; if :: (((grants0_2 >> 0) & 1) + ((grants0_2 >> 1) & 1) + ((grants0_2 >> 2) & 1)) > 1 -> grants0_2 = 0; capture0_2 = 1 :: else -> skip fi :: else -> skip fi }
  :: d_step { replicate0_1_2 -> replicate0_1_2 = 0; paid0_2 = 1 }
  :: d_step { !done1 && tries1 == 0 -> tries1++; pay1_2++ }
  :: d_step { !done1 && tries1 == 1 -> tries1++; pay1_0++ }
  :: d_step { pay1_0 -> pay1_0--; if :: paid1_0 -> receipt1_0++ :: else -> if :: owner1_0 == 0 -> owner1_0 = 1; grants1_0 = 1; claim1_0_1 = 1; claim1_0_2 = 1 :: else -> skip fi fi }
  :: d_step { receipt1_0 -> receipt1_0--; done1 = 1 }
  :: d_step { capture1_0 -> capture1_0 = 0; captures1++; captured1_0 = 1 }
  :: d_step { captured1_0 -> captured1_0 = 0; paid1_0 = 1; receipt1_0++; replicate1_0_1 = 1; replicate1_0_2 = 1 }
  :: d_step { claim1_1_0 -> claim1_1_0 = 0; if :: owner1_0 == 0 -> owner1_0 = 2; grant1_0_1 = 1 :: else -> skip fi }
  :: d_step { grant1_1_0 -> grant1_1_0 = 0; if :: grants1_0 != 0 -> grants1_0 = grants1_0 | 2; if :: (((grants1_0 >> 0) & 1) + ((grants1_0 >> 1) & 1) + ((grants1_0 >> 2) & 1)) > 1 -> grants1_0 = 0; capture1_0 = 1 :: else -> skip fi :: else -> skip fi }
  :: d_step { replicate1_1_0 -> replicate1_1_0 = 0; paid1_0 = 1 }
  :: d_step { claim1_2_0 -> claim1_2_0 = 0; if :: owner1_0 == 0 -> owner1_0 = 3; grant1_0_2 = 1 :: else -> skip fi }
  :: d_step { grant1_2_0 -> grant1_2_0 = 0; if :: grants1_0 != 0 -> grants1_0 = grants1_0 | 4; if :: (((grants1_0 >> 0) & 1) + ((grants1_0 >> 1) & 1) + ((grants1_0 >> 2) & 1)) > 1 -> grants1_0 = 0; capture1_0 = 1 :: else -> skip fi :: else -> skip fi }
  :: d_step { replicate1_2_0 -> replicate1_2_0 = 0; paid1_0 = 1 }
  :: d_step { pay1_1 -> pay1_1--; if :: paid1_1 -> receipt1_1++ :: else -> if :: owner1_1 == 0 -> owner1_1 = 2; grants1_1 = 2; claim1_1_0 = 1; claim1_1_2 = 1 :: else -> skip fi fi }
  :: d_step { receipt1_1 -> receipt1_1--; done1 = 1 }
  :: d_step { capture1_1 -> capture1_1 = 0; captures1++; captured1_1 = 1 }
  :: d_step { captured1_1 -> captured1_1 = 0; paid1_1 = 1; receipt1_1++; replicate1_1_0 = 1; replicate1_1_2 = 1 }
  :: d_step { claim1_0_1 -> claim1_0_1 = 0; if :: owner1_1 == 0 -> owner1_1 = 1; grant1_1_0 = 1 :: else -> skip fi }
  :: d_step { grant1_0_1 -> grant1_0_1 = 0; if :: grants1_1 != 0 -> grants1_1 = grants1_1 | 1; if :: (((grants1_1 >> 0) & 1) + ((grants1_1 >> 1) & 1) + ((grants1_1 >> 2) & 1)) > 1 -> grants1_1 = 0; capture1_1 = 1 :: else -> skip fi :: else -> skip fi }
  :: d_step { replicate1_0_1 -> replicate1_0_1 = 0; paid1_1 = 1 }
  :: d_step { claim1_2_1 -> claim1_2_1 = 0; if :: owner1_1 == 0 -> owner1_1 = 3; grant1_1_2 = 1 :: else -> skip fi }
  :: d_step { grant1_2_1 -> grant1_2_1 = 0; if :: grants1_1 != 0 -> grants1_1 = grants1_1 | 4; if :: (((grants1_1 >> 0) & 1) + ((grants1_1 >> 1) & 1) + ((grants1_1 >> 2) & 1)) > 1 -> grants1_1 = 0; capture1_1 = 1 :: else -> skip fi :: else -> skip fi }
  :: d_step { replicate1_2_1 -> replicate1_2_1 = 0; paid1_1 = 1 }
  :: d_step { pay1_2 -> pay1_2--; if :: paid1_2 -> receipt1_2++ :: else -> if :: owner1_2 == 0 -> owner1_2 = 3; grants1_2 = 4; claim1_2_0 = 1; claim1_2_1 = 1 :: else -> skip fi fi }
  :: d_step { receipt1_2 -> receipt1_2--; done1 = 1 }
  :: d_step { capture1_2 -> capture1_2 = 0; captures1++; captured1_2 = 1 }
  :: d_step { captured1_2 -> captured1_2 = 0; paid1_2 = 1; receipt1_2++; replicate1_2_0 = 1; replicate1_2_1 = 1 }
  :: d_step { claim1_0_2 -> claim1_0_2 = 0; if :: owner1_2 == 0 -> owner1_2 = 1; grant1_2_0 = 1 :: else -> skip fi }
  :: d_step { grant1_0_2 -> grant1_0_2 = 0; if :: grants1_2 != 0 -> grants1_2 = grants1_2 | 1; if :: (((grants1_2 >> 0) & 1) + ((grants1_2 >> 1) & 1) + ((grants1_2 >> 2) & 1)) > 1 -> grants1_2 = 0; capture1_2 = 1 :: else -> skip fi :: else -> skip fi }
  :: d_step { replicate1_0_2 -> replicate1_0_2 = 0; paid1_2 = 1 }
  :: d_step { claim1_1_2 -> claim1_1_2 = 0; if :: owner1_2 == 0 -> owner1_2 = 2; grant1_2_1 = 1 :: else -> skip fi }
  :: d_step { grant1_1_2 -> grant1_1_2 = 0; if :: grants1_2 != 0 -> grants1_2 = grants1_2 | 2; if :: (((grants1_2 >> 0) & 1) + ((grants1_2 >> 1) & 1) + ((grants1_2 >> 2) & 1)) > 1 -> grants1_2 = 0; capture1_2 = 1 :: else -> skip fi :: else -> skip fi }
  :: d_step { replicate1_1_2 -> replicate1_1_2 = 0; paid1_2 = 1 }
  od
}
