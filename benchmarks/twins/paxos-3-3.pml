unsigned promised0 : 2 = 0;
unsigned ballot0 : 2 = 0;
unsigned value0 : 2 = 0;
unsigned promised1 : 2 = 0;
unsigned ballot1 : 2 = 0;
unsigned value1 : 2 = 0;
unsigned promised2 : 2 = 0;
unsigned ballot2 : 2 = 0;
unsigned value2 : 2 = 0;
unsigned phase1 : 2 = 0;
unsigned acks1 : 3 = 0;
unsigned best1 : 2 = 0;
unsigned proposal1 : 2 = 1;
unsigned prepare1_0 : 1 = 1;
unsigned promise1_0 : 1 = 0;
unsigned accept1_0 : 1 = 0;
unsigned accepted1_0 : 1 = 0;
unsigned pb1_0 : 2 = 0;
unsigned pv1_0 : 2 = 0;
unsigned prepare1_1 : 1 = 1;
unsigned promise1_1 : 1 = 0;
unsigned accept1_1 : 1 = 0;
unsigned accepted1_1 : 1 = 0;
unsigned pb1_1 : 2 = 0;
unsigned pv1_1 : 2 = 0;
unsigned prepare1_2 : 1 = 1;
unsigned promise1_2 : 1 = 0;
unsigned accept1_2 : 1 = 0;
unsigned accepted1_2 : 1 = 0;
unsigned pb1_2 : 2 = 0;
unsigned pv1_2 : 2 = 0;
unsigned phase2 : 2 = 0;
unsigned acks2 : 3 = 0;
unsigned best2 : 2 = 0;
unsigned proposal2 : 2 = 2;
unsigned prepare2_0 : 1 = 1;
unsigned promise2_0 : 1 = 0;
unsigned accept2_0 : 1 = 0;
unsigned accepted2_0 : 1 = 0;
unsigned pb2_0 : 2 = 0;
unsigned pv2_0 : 2 = 0;
unsigned prepare2_1 : 1 = 1;
unsigned promise2_1 : 1 = 0;
unsigned accept2_1 : 1 = 0;
unsigned accepted2_1 : 1 = 0;
unsigned pb2_1 : 2 = 0;
unsigned pv2_1 : 2 = 0;
unsigned prepare2_2 : 1 = 1;
unsigned promise2_2 : 1 = 0;
unsigned accept2_2 : 1 = 0;
unsigned accepted2_2 : 1 = 0;
unsigned pb2_2 : 2 = 0;
unsigned pv2_2 : 2 = 0;
unsigned phase3 : 2 = 0;
unsigned acks3 : 3 = 0;
unsigned best3 : 2 = 0;
unsigned proposal3 : 2 = 3;
unsigned prepare3_0 : 1 = 1;
unsigned promise3_0 : 1 = 0;
unsigned accept3_0 : 1 = 0;
unsigned accepted3_0 : 1 = 0;
unsigned pb3_0 : 2 = 0;
unsigned pv3_0 : 2 = 0;
unsigned prepare3_1 : 1 = 1;
unsigned promise3_1 : 1 = 0;
unsigned accept3_1 : 1 = 0;
unsigned accepted3_1 : 1 = 0;
unsigned pb3_1 : 2 = 0;
unsigned pv3_1 : 2 = 0;
unsigned prepare3_2 : 1 = 1;
unsigned promise3_2 : 1 = 0;
unsigned accept3_2 : 1 = 0;
unsigned accepted3_2 : 1 = 0;
unsigned pb3_2 : 2 = 0;
unsigned pv3_2 : 2 = 0;
active proctype world() {
end: do
  :: d_step { prepare1_0 -> prepare1_0 = 0; if :: 1 > promised0 -> promised0 = 1; promise1_0 = 1; pb1_0 = ballot0; pv1_0 = value0 :: else -> skip fi }
  :: d_step { promise1_0 -> promise1_0 = 0; if :: phase1 == 0 -> acks1 = acks1 | 1; if :: pb1_0 > best1 -> best1 = pb1_0; proposal1 = pv1_0 :: else -> skip fi; if :: (((acks1 >> 0) & 1) + ((acks1 >> 1) & 1) + ((acks1 >> 2) & 1)) > 1 -> phase1 = 1; acks1 = 0; best1 = 0; accept1_0 = 1; accept1_1 = 1; accept1_2 = 1 :: else -> skip fi :: else -> skip fi; pb1_0 = 0; pv1_0 = 0 }
  :: d_step { accept1_0 -> accept1_0 = 0; if :: 1 >= promised0 -> promised0 = 1; ballot0 = 1; value0 = proposal1; accepted1_0 = 1 :: else -> skip fi }
  :: d_step { accepted1_0 -> accepted1_0 = 0; if :: phase1 == 1 -> acks1 = acks1 | 1; if :: (((acks1 >> 0) & 1) + ((acks1 >> 1) & 1) + ((acks1 >> 2) & 1)) > 1 -> phase1 = 2; acks1 = 0 :: else -> skip fi :: else -> skip fi }
  :: d_step { prepare1_1 -> prepare1_1 = 0; if :: 1 > promised1 -> promised1 = 1; promise1_1 = 1; pb1_1 = ballot1; pv1_1 = value1 :: else -> skip fi }
  :: d_step { promise1_1 -> promise1_1 = 0; if :: phase1 == 0 -> acks1 = acks1 | 2; if :: pb1_1 > best1 -> best1 = pb1_1; proposal1 = pv1_1 :: else -> skip fi; if :: (((acks1 >> 0) & 1) + ((acks1 >> 1) & 1) + ((acks1 >> 2) & 1)) > 1 -> phase1 = 1; acks1 = 0; best1 = 0; accept1_0 = 1; accept1_1 = 1; accept1_2 = 1 :: else -> skip fi :: else -> skip fi; pb1_1 = 0; pv1_1 = 0 }
  :: d_step { accept1_1 -> accept1_1 = 0; if :: 1 >= promised1 -> promised1 = 1; ballot1 = 1; value1 = proposal1; accepted1_1 = 1 :: else -> skip fi }
  :: d_step { accepted1_1 -> accepted1_1 = 0; if :: phase1 == 1 -> acks1 = acks1 | 2; if :: (((acks1 >> 0) & 1) + ((acks1 >> 1) & 1) + ((acks1 >> 2) & 1)) > 1 -> phase1 = 2; acks1 = 0 :: else -> skip fi :: else -> skip fi }
  :: d_step { prepare1_2 -> prepare1_2 = 0; if :: 1 > promised2 -> promised2 = 1; promise1_2 = 1; pb1_2 = ballot2; pv1_2 = value2 :: else -> skip fi }
  :: d_step { promise1_2 -> promise1_2 = 0; if :: phase1 == 0 -> acks1 = acks1 | 4; if :: pb1_2 > best1 -> best1 = pb1_2; proposal1 = pv1_2 :: else -> skip fi; if :: (((acks1 >> 0) & 1) + ((acks1 >> 1) & 1) + ((acks1 >> 2) & 1)) > 1 -> phase1 = 1; acks1 = 0; best1 = 0; accept1_0 = 1; accept1_1 = 1; accept1_2 = 1 :: else -> skip fi :: else -> skip fi; pb1_2 = 0; pv1_2 = 0 }
  :: d_step { accept1_2 -> accept1_2 = 0; if :: 1 >= promised2 -> promised2 = 1; ballot2 = 1; value2 = proposal1; accepted1_2 = 1 :: else -> skip fi }
  :: d_step { accepted1_2 -> accepted1_2 = 0; if :: phase1 == 1 -> acks1 = acks1 | 4; if :: (((acks1 >> 0) & 1) + ((acks1 >> 1) & 1) + ((acks1 >> 2) & 1)) > 1 -> phase1 = 2; acks1 = 0 :: else -> skip fi :: else -> skip fi }
  :: d_step { prepare2_0 -> prepare2_0 = 0; if :: 2 > promised0 -> promised0 = 2; promise2_0 = 1; pb2_0 = ballot0; pv2_0 = value0 :: else -> skip fi }
  :: d_step { promise2_0 -> promise2_0 = 0; if :: phase2 == 0 -> acks2 = acks2 | 1; if :: pb2_0 > best2 -> best2 = pb2_0; proposal2 = pv2_0 :: else -> skip fi; if :: (((acks2 >> 0) & 1) + ((acks2 >> 1) & 1) + ((acks2 >> 2) & 1)) > 1 -> phase2 = 1; acks2 = 0; best2 = 0; accept2_0 = 1; accept2_1 = 1; accept2_2 = 1 :: else -> skip fi :: else -> skip fi; pb2_0 = 0; pv2_0 = 0 }
  :: d_step { accept2_0 -> accept2_0 = 0; if :: 2 >= promised0 -> promised0 = 2; ballot0 = 2; value0 = proposal2; accepted2_0 = 1 :: else -> skip fi }
  :: d_step { accepted2_0 -> accepted2_0 = 0; if :: phase2 == 1 -> acks2 = acks2 | 1; if :: (((acks2 >> 0) & 1) + ((acks2 >> 1) & 1) + ((acks2 >> 2) & 1)) > 1 -> phase2 = 2; acks2 = 0 :: else -> skip fi :: else -> skip fi }
  :: d_step { prepare2_1 -> prepare2_1 = 0; if :: 2 > promised1 -> promised1 = 2; promise2_1 = 1; pb2_1 = ballot1; pv2_1 = value1 :: else -> skip fi }
  :: d_step { promise2_1 -> promise2_1 = 0; if :: phase2 == 0 -> acks2 = acks2 | 2; if :: pb2_1 > best2 -> best2 = pb2_1; proposal2 = pv2_1 :: else -> skip fi; if :: (((acks2 >> 0) & 1) + ((acks2 >> 1) & 1) + ((acks2 >> 2) & 1)) > 1 -> phase2 = 1; acks2 = 0; best2 = 0; accept2_0 = 1; accept2_1 = 1; accept2_2 = 1 :: else -> skip fi :: else -> skip fi; pb2_1 = 0; pv2_1 = 0 }
  :: d_step { accept2_1 -> accept2_1 = 0; if :: 2 >= promised1 -> promised1 = 2; ballot1 = 2; value1 = proposal2; accepted2_1 = 1 :: else -> skip fi }
  :: d_step { accepted2_1 -> accepted2_1 = 0; if :: phase2 == 1 -> acks2 = acks2 | 2; if :: (((acks2 >> 0) & 1) + ((acks2 >> 1) & 1) + ((acks2 >> 2) & 1)) > 1 -> phase2 = 2; acks2 = 0 :: else -> skip fi :: else -> skip fi }
  :: d_step { prepare2_2 -> prepare2_2 = 0; if :: 2 > promised2 -> promised2 = 2; promise2_2 = 1; pb2_2 = ballot2; pv2_2 = value2 :: else -> skip fi }
  :: d_step { promise2_2 -> promise2_2 = 0; if :: phase2 == 0 -> acks2 = acks2 | 4; if :: pb2_2 > best2 -> best2 = pb2_2; proposal2 = pv2_2 :: else -> skip fi; if :: (((acks2 >> 0) & 1) + ((acks2 >> 1) & 1) + ((acks2 >> 2) & 1)) > 1 -> phase2 = 1; acks2 = 0; best2 = 0; accept2_0 = 1; accept2_1 = 1; accept2_2 = 1 :: else -> skip fi :: else -> skip fi; pb2_2 = 0; pv2_2 = 0 }
  :: d_step { accept2_2 -> accept2_2 = 0; if :: 2 >= promised2 -> promised2 = 2; ballot2 = 2; value2 = proposal2; accepted2_2 = 1 :: else -> skip fi }
  :: d_step { accepted2_2 -> accepted2_2 = 0; if :: phase2 == 1 -> acks2 = acks2 | 4; if :: (((acks2 >> 0) & 1) + ((acks2 >> 1) & 1) + ((acks2 >> 2) & 1)) > 1 -> phase2 = 2; acks2 = 0 :: else -> skip fi :: else -> skip fi }
  :: d_step { prepare3_0 -> prepare3_0 = 0; if :: 3 > promised0 -> promised0 = 3; promise3_0 = 1; pb3_0 = ballot0; pv3_0 = value0 :: else -> skip fi }
  :: d_step { promise3_0 -> promise3_0 = 0; if :: phase3 == 0 -> acks3 = acks3 | 1; if :: pb3_0 > best3 -> best3 = pb3_0; proposal3 = pv3_0 :: else -> skip fi; if :: (((acks3 >> 0) & 1) + ((acks3 >> 1) & 1) + ((acks3 >> 2) & 1)) > 1 -> phase3 = 1; acks3 = 0; best3 = 0; accept3_0 = 1; accept3_1 = 1; accept3_2 = 1 :: else -> skip fi :: else -> skip fi; pb3_0 = 0; pv3_0 = 0 }
  :: d_step { accept3_0 -> accept3_0 = 0; if :: 3 >= promised0 -> promised0 = 3; ballot0 = 3; value0 = proposal3; accepted3_0 = 1 :: else -> skip fi }
  :: d_step { accepted3_0 -> accepted3_0 = 0; if :: phase3 == 1 -> acks3 = acks3 | 1; if :: (((acks3 >> 0) & 1) + ((acks3 >> 1) & 1) + ((acks3 >> 2) & 1)) > 1 -> phase3 = 2; acks3 = 0 :: else -> skip fi :: else -> skip fi }
  :: d_step { prepare3_1 -> prepare3_1 = 0; if :: 3 > promised1 -> promised1 = 3; promise3_1 = 1; pb3_1 = ballot1; pv3_1 = value1 :: else -> skip fi }
  :: d_step { promise3_1 -> promise3_1 = 0; if :: phase3 == 0 -> acks3 = acks3 | 2; if :: pb3_1 > best3 -> best3 = pb3_1; proposal3 = pv3_1 :: else -> skip fi; if :: (((acks3 >> 0) & 1) + ((acks3 >> 1) & 1) + ((acks3 >> 2) & 1)) > 1 -> phase3 = 1; acks3 = 0; best3 = 0; accept3_0 = 1; accept3_1 = 1; accept3_2 = 1 :: else -> skip fi :: else -> skip fi; pb3_1 = 0; pv3_1 = 0 }
  :: d_step { accept3_1 -> accept3_1 = 0; if :: 3 >= promised1 -> promised1 = 3; ballot1 = 3; value1 = proposal3; accepted3_1 = 1 :: else -> skip fi }
  :: d_step { accepted3_1 -> accepted3_1 = 0; if :: phase3 == 1 -> acks3 = acks3 | 2; if :: (((acks3 >> 0) & 1) + ((acks3 >> 1) & 1) + ((acks3 >> 2) & 1)) > 1 -> phase3 = 2; acks3 = 0 :: else -> skip fi :: else -> skip fi }
  :: d_step { prepare3_2 -> prepare3_2 = 0; if :: 3 > promised2 -> promised2 = 3; promise3_2 = 1; pb3_2 = ballot2; pv3_2 = value2 :: else -> skip fi }
  :: d_step { promise3_2 -> promise3_2 = 0; if :: phase3 == 0 -> acks3 = acks3 | 4; if :: pb3_2 > best3 -> best3 = pb3_2; proposal3 = pv3_2 :: else -> skip fi; if :: (((acks3 >> 0) & 1) + ((acks3 >> 1) & 1) + ((acks3 >> 2) & 1)) > 1 -> phase3 = 1; acks3 = 0; best3 = 0; accept3_0 = 1; accept3_1 = 1; accept3_2 = 1 :: else -> skip fi :: else -> skip fi; pb3_2 = 0; pv3_2 = 0 }
  :: d_step { accept3_2 -> accept3_2 = 0; if :: 3 >= promised2 -> promised2 = 3; ballot2 = 3; value2 = proposal3; accepted3_2 = 1 :: else -> skip fi }
  :: d_step { accepted3_2 -> accepted3_2 = 0; if :: phase3 == 1 -> acks3 = acks3 | 4; if :: (((acks3 >> 0) & 1) + ((acks3 >> 1) & 1) + ((acks3 >> 2) & 1)) > 1 -> phase3 = 2; acks3 = 0 :: else -> skip fi :: else -> skip fi }
  od
}
